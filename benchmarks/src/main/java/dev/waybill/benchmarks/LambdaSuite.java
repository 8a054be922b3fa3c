package dev.waybill.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.protocol.ResolveRequest;
import dev.waybill.testkit.Conformance;
import dev.waybill.testkit.FakeAurora;
import dev.waybill.testkit.LambdaRuntime;
import dev.waybill.testkit.SignedGateway;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The zip under AWS's runtime interface client, with no snapshot: start to first answer, and CPU once warm. */
final class LambdaSuite implements Suite {
    private static final String LOCATOR = "dev.waybill.lambda.LocatorHandler";
    private static final String RESOLVED = "\"outcome\":\"RESOLVED\"";
    private static final byte[] PETS = request("dev", "pets");
    private static final double TARGET = 2.0;

    /** A function, what it is asked, and the text that shows its answer to be a success. */
    private record Deployed(Path root, String handler, Map<String, String> variables, byte[] request, String success) {
        LambdaRuntime start() throws IOException {
            return new LambdaRuntime(root, handler, variables);
        }

        void invoke(LambdaRuntime instance) {
            assertThat(instance.invoke(request)).asString(UTF_8).contains(success);
        }
    }

    @Override
    public void measure(Run run) throws Exception {
        Path root = run.folder().resolve("locator");
        LambdaRuntime.unpack(Path.of("lambda", "target", "waybill-lambda.zip"), root);
        Files.writeString(root.resolve("waybill.yaml"), Conformance.manifest());
        Files.writeString(root.resolve("discovered.yaml"), FakeAurora.MANIFEST);
        try (FakeAurora aws = new FakeAurora();
                LambdaRuntime admin = new LambdaRuntime(root, "dev.waybill.lambda.AdminHandler", Map.of());
                SignedGateway gateway = new SignedGateway("testing-dummy", admin::invoke)) {
            Deployed empty = empty(run.folder().resolve("empty"));
            Deployed bundled = locator(root, Map.of());
            Map<String, Deployed> locators = new LinkedHashMap<>();
            locators.put("bundled manifest", bundled);
            locators.put(
                    "discovery",
                    locator(
                            root,
                            Map.of(
                                    "WAYBILL_MANIFEST",
                                    "discovered.yaml",
                                    "AWS_ENDPOINT_URL",
                                    aws.url().toString())));
            locators.put("GraphQL", locator(root, Map.of("WAYBILL_REGISTRY_URL", gateway.graphqlUrl())));
            double emptyCpu = warmMicroseconds(run, empty);
            for (Map.Entry<String, Deployed> each : locators.entrySet()) {
                compareStarts(
                        run,
                        each.getKey(),
                        each.getValue(),
                        empty,
                        each.getValue().equals(bundled) ? TARGET : null);
                run.compare(
                        "CPU for a warm invocation, " + each.getKey(),
                        warmMicroseconds(run, each.getValue()),
                        "empty handler",
                        emptyCpu,
                        "µs",
                        null);
            }
            compareStarts(run, "generated manifest of 20 datasets", generated(run, root, 20), empty, TARGET);
            compareStarts(run, "generated manifest of 1,000 datasets", generated(run, root, 1_000), empty, null);
        }
    }

    private static byte[] request(String environment, String dataset) {
        return ResolveRequest.builder(environment, dataset, "benchmark").build().toJson();
    }

    private static Deployed generated(Run run, Path root, int datasets) throws IOException {
        Estate estate = new Estate(run.random(), datasets, 0);
        Path manifest = estate.write(root.resolve(datasets + ".yaml"), Estate.NO_STS, null);
        byte[] request = request("bench", estate.dataset(run.random().nextInt(datasets)));
        return new Deployed(root, LOCATOR, Map.of("WAYBILL_MANIFEST", manifest.toString()), request, RESOLVED);
    }

    private static Deployed locator(Path root, Map<String, String> variables) {
        return new Deployed(root, LOCATOR, variables, PETS, RESOLVED);
    }

    private static Deployed empty(Path root) throws IOException {
        Path folder = Files.createDirectories(
                root.resolve(EmptyHandler.class.getPackageName().replace('.', '/')));
        try (InputStream code = requireNonNull(EmptyHandler.class.getResourceAsStream("EmptyHandler.class"))) {
            Files.copy(code, folder.resolve("EmptyHandler.class"));
        }
        return new Deployed(root, EmptyHandler.class.getName(), Map.of(), PETS, "{}");
    }

    /** The two take turns, so that a busy machine slows both alike. */
    private static void compareStarts(Run run, String name, Deployed locator, Deployed empty, @Nullable Double target)
            throws IOException {
        List<Double> ours = new ArrayList<>();
        List<Double> baseline = new ArrayList<>();
        for (int round = 0; round < (run.quick() ? 5 : 51); round++) {
            ours.add(startMilliseconds(locator));
            baseline.add(startMilliseconds(empty));
        }
        run.compare(
                "Start to first answer, " + name,
                Run.median(ours),
                "empty handler",
                Run.median(baseline),
                "ms",
                target);
    }

    private static double startMilliseconds(Deployed function) throws IOException {
        long started = System.nanoTime();
        try (LambdaRuntime instance = function.start()) {
            function.invoke(instance);
            return (System.nanoTime() - started) / 1e6;
        }
    }

    private static double warmMicroseconds(Run run, Deployed function) throws IOException {
        int invocations = run.quick() ? 2_000 : 10_000;
        try (LambdaRuntime instance = function.start()) {
            Duration warm = cpuAfter(invocations, function, instance);
            return cpuAfter(invocations, function, instance).minus(warm).toNanos() / 1000.0 / invocations;
        }
    }

    private static Duration cpuAfter(int invocations, Deployed function, LambdaRuntime instance) {
        for (int count = 0; count < invocations; count++) {
            function.invoke(instance);
        }
        return instance.process().process().info().totalCpuDuration().orElseThrow();
    }
}
