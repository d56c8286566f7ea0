package dev.foghorn.app;

import dev.foghorn.app.log.JsonLog;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.kube.ApiServer;
import dev.foghorn.kube.ClusterQueries;
import dev.foghorn.kube.ConfigurationWatch;
import dev.foghorn.kube.Resource;
import dev.foghorn.kube.Watch;
import dev.foghorn.linux.DatagramSocket;
import dev.foghorn.linux.Endpoint;
import dev.foghorn.linux.EventLoop;
import dev.foghorn.protocol.layer2.Rehearsal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * The run that the build makes the AOT cache from. A class that is used here is ready at once in the controller and the
 * speaker, so this does a little of all that they do when they start. It needs no cluster and no privilege, and uses
 * only loopback.
 */
final class Training {
    private Training() {}

    /** The one argument is an empty folder for scratch files. */
    public static void main(String[] arguments) throws Exception {
        Stream.of("controller", "speaker").forEach(role -> Main.commandLine().execute(role, "--help"));
        loadOwnClasses();
        useTheApi(TrainingServer.start(Path.of(arguments[0])));
        useTheProbes();
        useNativeSockets();
        Rehearsal.play();
        LoggerFactory.getLogger(Training.class)
                .atInfo()
                .addKeyValue("version", Main.version())
                .log("Trained");
        JsonLog.flush();
        System.exit(0);
    }

    private static void loadOwnClasses() throws Exception {
        Path main = Path.of(System.getProperty("java.class.path"));
        loadClassesOf(main);
        try (var modules = Files.newDirectoryStream(main.resolveSibling("lib"), "foghorn-*.jar")) {
            for (Path module : modules) {
                loadClassesOf(module);
            }
        }
    }

    private static void loadClassesOf(Path jar) throws Exception {
        try (var entries = new JarFile(jar.toFile())) {
            for (String name : entries.stream().map(JarEntry::getName).toList()) {
                if (name.endsWith(".class")) {
                    Class.forName(name.replace(".class", "").replace('/', '.'));
                }
            }
        }
    }

    private static void useTheApi(Path kubeconfig) throws Exception {
        System.setProperty("kubeconfig", kubeconfig.toString());
        ApiServer api = ApiServer.connect("foghorn-training");
        var listed = new CountDownLatch(1);
        var configured = new CountDownLatch(1);
        try (var _ = Watch.start(api, ClusterQueries.services(), _ -> listed.countDown());
                var _ = ConfigurationWatch.start(api, "default", _ -> configured.countDown())) {
            if (!listed.await(1, TimeUnit.MINUTES) || !configured.await(1, TimeUnit.MINUTES)) {
                throw new IllegalStateException("the watches did not get their lists");
            }
            api.create(Resource.EVENTS.path("default"), Resource.EVENTS.newObject(Map.of("name", "training")));
        }
    }

    private static void useTheProbes() throws Exception {
        var probes = Probes.serve(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), () -> true);
        URI.create("http://127.0.0.1:%d/readyz".formatted(probes.getAddress().getPort()))
                .toURL()
                .openStream()
                .close();
    }

    private static void useNativeSockets() throws Exception {
        try (var loop = new EventLoop();
                var socket = DatagramSocket.udp(new Endpoint(IpAddress.of("127.0.0.1"), 0))) {
            loop.watch(socket, () -> {});
            loop.execute(loop::stop);
            loop.run(now -> now);
        }
    }
}
