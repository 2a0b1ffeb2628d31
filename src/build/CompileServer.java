import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/**
 * Calls a compiler once for each line of its input, on which a NUL separates the arguments. It answers with one byte:
 * 0 if the compiler succeeded. Its argument is the name of the compiler.
 */
class CompileServer {
    public static void main(String[] arguments) throws Exception {
        // Without this, javac would take this program's class path for that of the sources.
        System.setProperty("application.home", System.getProperty("java.home"));
        PrintStream answers = System.out;
        PrintStream discarded = new PrintStream(OutputStream.nullOutputStream());
        System.setOut(discarded);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] words = line.split("\0", -1);
            boolean hasSucceeded = arguments[0].equals("javac")
                ? com.sun.tools.javac.Main.compile(words, new PrintWriter(discarded)) == 0
                : compileKotlin(words, discarded);
            answers.write(hasSucceeded ? 0 : 1);
            answers.flush();
        }
    }

    private static boolean compileKotlin(String[] words, PrintStream messages) throws Exception {
        Class<?> type = Class.forName("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler");
        Object compiler = type.getConstructor().newInstance();
        Object status = type.getMethod("exec", PrintStream.class, String[].class).invoke(compiler, messages, words);
        return status.toString().equals("OK");
    }
}
