package dev.foghorn.app.controller;

import dev.foghorn.app.CommonFlags;
import dev.foghorn.app.Daemon;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The controller's flags, and its start. */
@Command(name = "controller", description = "Give LoadBalancer Services addresses from the IPAddressPools.")
public final class ControllerCommand implements Callable<Integer> {
    private enum WebhookMode {
        ENABLED,
        DISABLED,
        ONLYWEBHOOK
    }

    @Mixin
    private CommonFlags flags = new CommonFlags();

    @Option(hidden = true, names = "--webhook-mode")
    private WebhookMode webhookMode = WebhookMode.ENABLED;

    /** Accepted so that MetalLB's manifests start Foghorn unchanged. */
    @Option(
            hidden = true,
            names = {"--ml-secret-name", "--deployment", "--webhook-secret", "--cert-dir", "--cert-service-name"})
    @SuppressWarnings("UnusedVariable")
    private String valueWithoutEffect = "";

    @Option(
            hidden = true,
            names = {"--webhook-http2", "--disable-cert-rotation"})
    @SuppressWarnings("UnusedVariable")
    private boolean switchWithoutEffect;

    @Override
    public Integer call() throws InterruptedException {
        if (webhookMode == WebhookMode.ONLYWEBHOOK) {
            // Such a process runs beside a real controller, and must not allocate too.
            throw flags.misuse("--webhook-mode=onlywebhook leaves nothing to do, because Foghorn serves no webhook");
        }
        Daemon daemon = flags.start();
        var controller = new Controller(daemon, flags.loadBalancerClass());
        daemon.serveProbes(new InetSocketAddress(0).getAddress(), controller::isReady);
        Thread thread = Thread.ofPlatform().name("controller").start(controller::run);
        daemon.runUntilStopped(() -> {
            thread.interrupt();
            controller.finishWrites();
        });
        return 0;
    }
}
