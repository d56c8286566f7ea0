package dev.foghorn.app;

import dev.foghorn.app.controller.ControllerCommand;
import dev.foghorn.app.speaker.SpeakerCommand;
import dev.foghorn.kube.NoClusterException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The entry point. */
@Command(
        name = "foghorn",
        description = "A load balancer for bare-metal Kubernetes.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        subcommands = {ControllerCommand.class, SpeakerCommand.class})
public final class Main {
    private static final Pattern LONG_FLAG_WITH_ONE_DASH = Pattern.compile("-[a-z][-a-z0-9]+(=.*)?");

    private Main() {}

    public static void main(String[] args) {
        System.exit(commandLine().execute(withTwoDashes(args)));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(110)
                .setUsageHelpLongOptionsMaxWidth(36)
                .registerConverter(boolean.class, Main::goBoolean)
                .setParameterExceptionHandler((misuse, _) -> explain(misuse))
                .setExecutionExceptionHandler((failure, command, _) -> {
                    if (!(failure instanceof NoClusterException || failure instanceof UncheckedIOException)) {
                        throw failure;
                    }
                    command.getErr().println(command.getCommandSpec().qualifiedName() + ": " + failure.getMessage());
                    return CommandLine.ExitCode.SOFTWARE;
                });
    }

    /** MetalLB's flags are Go's, which take one dash or two. */
    static String[] withTwoDashes(String... args) {
        return Arrays.stream(args)
                .map(arg -> LONG_FLAG_WITH_ONE_DASH.matcher(arg).matches() ? "-" + arg : arg)
                .toArray(String[]::new);
    }

    private static boolean goBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> throw new TypeConversionException("'" + text + "' is neither true nor false");
        };
    }

    private static int explain(ParameterException misuse) {
        String command = misuse.getCommandLine().getCommandSpec().qualifiedName();
        misuse.getCommandLine()
                .getErr()
                .println("%s: %s (see '%s --help')".formatted(command, misuse.getMessage(), command));
        return CommandLine.ExitCode.USAGE;
    }

    /** The version in the jar's manifest. */
    static String version() {
        return Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"foghorn " + version()};
        }
    }
}
