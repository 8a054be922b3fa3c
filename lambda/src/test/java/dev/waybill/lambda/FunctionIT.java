package dev.waybill.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.protocol.Json;
import dev.waybill.protocol.ResolveRequest;
import dev.waybill.testkit.Conformance;
import dev.waybill.testkit.FakeAurora;
import dev.waybill.testkit.LambdaRuntime;
import dev.waybill.testkit.SignedGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The zip as it ships, under AWS's own runtime interface client. */
class FunctionIT {
    private static final String LOCATOR = LocatorHandler.class.getName();
    private static final Map<String, String> SNAP_START = Map.of("AWS_LAMBDA_INITIALIZATION_TYPE", "snap-start");
    private static final byte[] PETS =
            ResolveRequest.builder("dev", "pets", "test").build().toJson();

    @TempDir
    static Path root;

    @BeforeAll
    static void unpack() throws IOException {
        LambdaRuntime.unpack(Path.of("target", "waybill-lambda.zip"), root);
        Files.writeString(root.resolve("waybill.yaml"), Conformance.manifest());
    }

    @Test
    void passesTheConformanceCasesFromAManifestAndThroughGraphql() throws IOException {
        try (LambdaRuntime admin = new LambdaRuntime(root, AdminHandler.class.getName(), SNAP_START);
                SignedGateway gateway = new SignedGateway("testing-dummy", admin::invoke);
                LambdaRuntime bundled = new LambdaRuntime(root, LOCATOR, Map.of());
                LambdaRuntime remote =
                        new LambdaRuntime(root, LOCATOR, Map.of("WAYBILL_REGISTRY_URL", gateway.graphqlUrl()))) {
            for (Conformance.Case each : Conformance.cases()) {
                byte[] answer = bundled.invoke(each.request());
                each.check(answer);
                assertThat(Answers.timeless(remote.invoke(each.request()))).isEqualTo(Answers.timeless(answer));
            }
            assertThat(gateway.requests()).isBetween(1, Conformance.cases().size());
            assertThat(remote.process().output().lines())
                    .hasSameSizeAs(Conformance.cases())
                    .allMatch(line ->
                            Json.readAnswer(line.getBytes(UTF_8)).text("event").equals("resolve"));
        }
    }

    @Test
    void theGatewayRejectsAWrongSignature() throws IOException {
        AtomicInteger reached = new AtomicInteger();
        try (SignedGateway gateway = new SignedGateway("another-key", event -> new byte[reached.incrementAndGet()]);
                LambdaRuntime remote =
                        new LambdaRuntime(root, LOCATOR, Map.of("WAYBILL_REGISTRY_URL", gateway.graphqlUrl()))) {
            assertThat(Answers.refusal(remote.invoke(PETS))).hasMessageContaining("InvalidSignatureException");
            assertThat(reached).hasValue(0);
            assertThat(remote.process().output()).doesNotContain("testing-dummy", "testing-session");
        }
    }

    @Test
    void isPrimedBeforeASnapshotAndDiscoversAfterIt(@TempDir Path layer) throws IOException {
        Files.writeString(layer.resolve("a.yaml"), FakeAurora.MANIFEST);
        try (FakeAurora aws = new FakeAurora()) {
            Map<String, String> variables = new HashMap<>(SNAP_START);
            variables.put("WAYBILL_MANIFEST", layer.toString());
            variables.put("AWS_ENDPOINT_URL", aws.url().toString());
            variables.put("JAVA_TOOL_OPTIONS", "-verbose:class");
            try (LambdaRuntime locator = new LambdaRuntime(root, LOCATOR, variables)) {
                locator.invoke("{}".getBytes(UTF_8));
                assertThat(locator.process().output().contains("DefaultAwsV4HttpSigner"))
                        .as("primed")
                        .isTrue();
                assertThat(aws.requests()).isZero();

                assertThat(locator.invoke(PETS)).asString(UTF_8).contains("jdbc:postgresql://reader.example:5432/shop");
                assertThat(aws.requests()).isEqualTo(FakeAurora.ROUND);
            }
        }
    }

    /** Opening the jars in lib would add to every cold start. */
    @ParameterizedTest
    @ValueSource(strings = {"waybill.yaml", "small.json"})
    void answersFromABundledManifestWithoutTheOtherLibraries(String manifest) throws IOException {
        Files.writeString(root.resolve("small.json"), """
                {"version": 1, "environment": {"id": "dev"}, "datasets": {"pets": {"location": "here"}},
                 "locations": {"here": {"type": "jdbc", "url": "jdbc:h2:mem:", "driver": "org.h2.Driver"}}}
                """);
        Map<String, String> variables = Map.of("WAYBILL_MANIFEST", manifest, "JAVA_TOOL_OPTIONS", "-verbose:class");
        try (LambdaRuntime locator = new LambdaRuntime(root, LOCATOR, variables)) {
            assertThat(locator.invoke(PETS)).asString(UTF_8).contains("RESOLVED");
            assertThat(locator.process().output().lines().filter(line -> line.contains(root.toString())))
                    .isNotEmpty()
                    .allMatch(line -> line.contains(" dev.waybill.lambda."));
        }
    }

    @Test
    void holdsNoCodeThatCouldVendOrReadASecret() throws IOException {
        try (Stream<Path> files = Files.walk(root);
                ZipFile jar = new ZipFile(root.resolve("waybill.jar").toFile())) {
            assertThat(Stream.concat(
                            files.map(file -> root.relativize(file).toString()),
                            jar.stream().map(ZipEntry::getName)))
                    .contains("dev/waybill/core/resolve/Resolver.class")
                    .anyMatch(name -> name.startsWith("lib/auth-"))
                    .noneMatch(name -> name.matches("(dev/waybill/vend|lib/(sts|secretsmanager|netty|apache)).*"));
        }
    }
}
