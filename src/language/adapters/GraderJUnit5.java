import java.lang.annotation.Annotation;
import java.util.*;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/**
 * Lists the tests of one class on the JUnit Platform, or runs one of them. Listing runs them all,
 * since parameterized and dynamic tests are known only then.
 */
public final class GraderJUnit5 implements TestExecutionListener {
    private final GraderEvents events = new GraderEvents();
    private final String selected;
    private TestPlan plan;
    private boolean hasPassed;

    private GraderJUnit5(String selected) throws java.io.IOException {
        this.selected = selected;
    }

    public static void main(String[] arguments) throws Exception {
        GraderJUnit5 adapter = new GraderJUnit5(arguments.length > 1 ? arguments[1] : null);
        DiscoverySelector selector = adapter.selected == null
            ? DiscoverySelectors.selectClass(GraderEvents.classOf(arguments[0]))
            : adapter.selected.startsWith("[")
            ? DiscoverySelectors.selectUniqueId(adapter.selected)
            : DiscoverySelectors.selectClass(GraderJUnit5.class);
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request().selectors(selector).build(), adapter);
        if (adapter.hasPassed) {
            adapter.events.emit("status", "passed");
        }
        adapter.events.finish();
    }

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        this.plan = plan;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (selected != null || !test.isTest()) {
            return;
        }
        MethodSource source = sourceOf(test);
        String className = source == null ? "tests" : source.getClassName();
        events.emitListed(test.getUniqueId(), className, test.getLegacyReportingName(), annotationsOf(source));
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        if (selected != null) {
            events.emit("status", "skipped", "message", String.valueOf(reason));
        }
        executionStarted(test);
        plan.getDescendants(test).forEach(this::executionStarted);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        // While listing, only a failure that keeps tests from being known matters.
        if (selected == null && (test.isTest() || result.getStatus() != TestExecutionResult.Status.FAILED)) {
            return;
        }
        switch (result.getStatus()) {
            case SUCCESSFUL:
                hasPassed |= test.getUniqueId().equals(selected);
                break;
            case ABORTED:
                events.emit("status", "skipped", "message", result.getThrowable().map(Throwable::toString).orElse(""));
                break;
            default:
                events.emitFailure(result.getThrowable().orElseGet(() -> new AssertionError("the test failed")));
        }
    }

    private MethodSource sourceOf(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        return source instanceof MethodSource ? (MethodSource) source : plan.getParent(test).map(this::sourceOf).orElse(null);
    }

    private static List<Annotation> annotationsOf(MethodSource source) {
        try {
            return source == null ? Collections.emptyList() : Arrays.asList(source.getJavaMethod().getAnnotations());
        } catch (RuntimeException notFound) {
            return Collections.emptyList();
        }
    }
}
