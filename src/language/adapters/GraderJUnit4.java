import java.lang.reflect.Modifier;
import org.junit.runner.*;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.*;
import org.junit.runners.model.TestClass;

/** Lists the JUnit 4 tests of one class, or runs one of them. */
public final class GraderJUnit4 extends RunListener {
    private final GraderEvents events = new GraderEvents();

    private GraderJUnit4() throws java.io.IOException {}

    public static void main(String[] arguments) throws Exception {
        GraderJUnit4 adapter = new GraderJUnit4();
        Class<?> tests = GraderEvents.classOf(arguments[0]);
        if (holdsTests(tests)) {
            Request all = Request.aClass(tests);
            adapter.visit(all.getRunner().getDescription(), all, arguments.length > 1 ? arguments[1] : null);
        }
        adapter.events.finish();
    }

    /** A helper or a base class may be named as a test is. */
    private static boolean holdsTests(Class<?> tests) {
        boolean isMarked = tests.isAnnotationPresent(RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(tests);
        return !Modifier.isAbstract(tests.getModifiers())
            && (isMarked || !new TestClass(tests).getAnnotatedMethods(org.junit.Test.class).isEmpty());
    }

    private void visit(Description test, Request all, String selected) {
        for (Description child : test.getChildren()) {
            visit(child, all, selected);
        }
        if (test.getMethodName() != null && selected == null) {
            events.emitListed(test.getDisplayName(), test.getClassName(), test.getMethodName(), test.getAnnotations());
        } else if (test.getDisplayName().equals(selected)) {
            JUnitCore core = new JUnitCore();
            core.addListener(this);
            Result result = core.run(all.filterWith(Filter.matchMethodDescription(test)));
            if (result.wasSuccessful() && result.getRunCount() > 0) {
                events.emit("status", "passed");
            }
        }
    }

    @Override
    public void testFailure(Failure failure) {
        events.emitFailure(failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        events.emit("status", "skipped", "message", String.valueOf(failure.getMessage()));
    }

    @Override
    public void testIgnored(Description test) {
        events.emit("status", "skipped");
    }
}
