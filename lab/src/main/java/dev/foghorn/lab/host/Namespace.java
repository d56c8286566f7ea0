package dev.foghorn.lab.host;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.foghorn.lab.support.Shell;
import dev.foghorn.lab.support.Unchecked;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** A named network namespace. */
public record Namespace(String name) {
    private static final int O_RDONLY_CLOEXEC = 0x80000;
    private static final int CLONE_NEWNET = 0x40000000;
    private static final MethodHandle OPEN = libc("open", ADDRESS, JAVA_INT);
    private static final MethodHandle SETNS = libc("setns", JAVA_INT, JAVA_INT);
    private static final MethodHandle CLOSE = libc("close", JAVA_INT);

    static Namespace create(String name) {
        Shell.run("ip netns add " + name);
        return new Namespace(name);
    }

    /** Names the namespace that this JVM is in. */
    static Namespace ofThisProcess(String name) {
        Shell.run(
                "ip netns attach %s %d".formatted(name, ProcessHandle.current().pid()));
        return new Namespace(name);
    }

    void delete() {
        Shell.run("ip netns delete " + name);
    }

    public Path path() {
        return Path.of("/run/netns", name);
    }

    String run(String script) {
        return Shell.run(nsenter(), script);
    }

    List<String> nsenter() {
        return List.of("nsenter", "--net=" + path());
    }

    /** A socket stays in the namespace where it was opened, so only the opening needs a thread in there. */
    <T> T open(Callable<T> opener) {
        var opening = new FutureTask<>(() -> {
            moveThisThreadIn();
            return opener.call();
        });
        Thread.ofPlatform().daemon().start(opening);
        return Unchecked.get(opening::get);
    }

    private void moveThisThreadIn() {
        try (var arena = Arena.ofConfined()) {
            int file = (int) OPEN.invokeExact(arena.allocateFrom(path().toString()), O_RDONLY_CLOEXEC);
            int result = (int) SETNS.invokeExact(file, CLONE_NEWNET);
            int _ = (int) CLOSE.invokeExact(file);
            if (result != 0) {
                throw new IllegalStateException("setns failed");
            }
        } catch (Throwable e) {
            throw new IllegalStateException("cannot enter " + path(), e);
        }
    }

    private static MethodHandle libc(String function, MemoryLayout... arguments) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(function), FunctionDescriptor.of(JAVA_INT, arguments));
    }
}
