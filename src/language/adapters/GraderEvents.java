import java.io.*;
import java.lang.annotation.Annotation;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/**
 * What the adapters for JUnit share. An adapter is given a test file. With a second argument it runs
 * the test of that id, and without one it lists them all.
 */
final class GraderEvents {
    private static final int MAX_FRAMES = 10;
    private static final String LIBRARY_CLASS = "(java|javax|jdk|sun|junit|org\\.(junit|hamcrest|opentest4j))\\..*|Grader(JUnit|Events).*";

    private final String token;
    private final OutputStream output = new FileOutputStream(FileDescriptor.out);
    private final PrintStream printed = System.out;

    /** Takes the token before any tested code can. */
    GraderEvents() throws IOException {
        try (BufferedReader input = new BufferedReader(new FileReader(FileDescriptor.in))) {
            token = input.readLine();
        }
        System.setIn(new ByteArrayInputStream(new byte[0]));
    }

    /** The class that has the name of the source file, in whichever package it is. */
    static Class<?> classOf(String file) throws IOException, ClassNotFoundException {
        Path root = Paths.get(".tests");
        String name = Paths.get(file).getFileName().toString().replace(".java", ".class");
        try (Stream<Path> paths = Files.walk(root)) {
            Path found = paths.filter(path -> path.endsWith(name)).findFirst()
                .orElseThrow(() -> new ClassNotFoundException(file + " has no class of its own name"));
            String className = root.relativize(found).toString().replaceAll("\\.class$", "").replace('/', '.');
            return Class.forName(className, false, GraderEvents.class.getClassLoader());
        }
    }

    /** Takes keys and values in turn. */
    synchronized void emit(String... fields) {
        StringBuilder line = new StringBuilder("\n").append(token);
        for (int index = 0; index < fields.length; index += 2) {
            line.append(' ').append(fields[index]).append('=');
            for (byte unit : fields[index + 1].getBytes(StandardCharsets.UTF_8)) {
                line.append(Character.forDigit(unit >> 4 & 15, 16)).append(Character.forDigit(unit & 15, 16));
            }
        }
        try {
            printed.flush();
            output.write(line.append('\n').toString().getBytes(StandardCharsets.US_ASCII));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Reads Gradescope's {@code @GradedTest} by its name, since each course has its own copy. */
    void emitListed(String id, String className, String method, Iterable<Annotation> annotations) {
        String points = "", hidden = "";
        for (Annotation annotation : annotations) {
            if (annotation.annotationType().getSimpleName().equals("GradedTest")) {
                points = valueOf(annotation, "max_score", valueOf(annotation, "points", "1"));
                hidden = valueOf(annotation, "visibility", "visible").equalsIgnoreCase("visible") ? "" : "true";
            }
        }
        String name = className.replaceAll(".*\\.", "").replace('$', '/') + "/" + method.replaceFirst("^(\\w+)\\([^)]*\\)", "$1");
        emit("status", "listed", "id", id, "name", name, "points", points, "hidden", hidden);
    }

    private static String valueOf(Annotation annotation, String name, String otherwise) {
        try {
            java.lang.reflect.Method element = annotation.annotationType().getMethod(name);
            element.setAccessible(true);
            return String.valueOf(element.invoke(annotation));
        } catch (ReflectiveOperationException absent) {
            return otherwise;
        }
    }

    void emitFailure(Throwable error) {
        if (error instanceof ExceptionInInitializerError && error.getCause() != null) {
            error = error.getCause();
        }
        List<StackTraceElement> frames = Arrays.stream(error.getStackTrace())
            .filter(frame -> !frame.getClassName().matches(LIBRARY_CLASS))
            .limit(MAX_FRAMES).collect(Collectors.toList());
        boolean isAssertion = error instanceof AssertionError;
        String message = isAssertion && error.getMessage() != null ? error.getMessage() : error.toString();
        if (!frames.isEmpty() && (!isAssertion || error.getMessage() == null)) {
            message += ", at " + frames.get(0).getFileName() + " line " + frames.get(0).getLineNumber();
        }
        String trace = frames.stream().map(frame -> "  at " + frame + "\n").collect(Collectors.joining());
        emit("status", isAssertion ? "failed" : "error", "message", message, "trace", trace);
    }

    /** Ends at once, so that a thread that a test has left cannot make it time out. */
    void finish() {
        emit("status", "done");
        Runtime.getRuntime().halt(0);
    }
}
