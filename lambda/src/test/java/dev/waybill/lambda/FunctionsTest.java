package dev.waybill.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.sun.net.httpserver.HttpExchange;
import dev.waybill.core.manifest.Manifests;
import dev.waybill.protocol.ErrorKind;
import dev.waybill.protocol.Json;
import dev.waybill.protocol.JsonObject;
import dev.waybill.protocol.LocationType;
import dev.waybill.protocol.Refusal;
import dev.waybill.protocol.ReplicaTag;
import dev.waybill.protocol.Resolution;
import dev.waybill.protocol.ResolveRequest;
import dev.waybill.testkit.Conformance;
import dev.waybill.testkit.LocalService;
import dev.waybill.testkit.SignedGateway;
import dev.waybill.testkit.TestClock;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionsTest {
    private static final byte[] PETS =
            ResolveRequest.builder("dev", "pets", "test").build().toJson();

    private final TestClock clock = new TestClock();
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();

    @TempDir
    Path root;

    private Map<String, String> bundled;
    private AdminFunction admin;
    private SignedGateway gateway;

    @BeforeEach
    void start() throws IOException {
        Files.writeString(root.resolve("waybill.yaml"), Conformance.manifest().replace("  archive: {", """
                  spare: {type: jdbc, url: "jdbc:h2://w/db", readUrl: "jdbc:h2://r/db", driver: a.B, properties: {a: b},
                    readSecretArn: "arn:aws:secretsmanager:eu-west-1:111122223333:secret:read-AbCdEf"}
                  local: {type: s3, uri: "s3://local/", region: us-east-1, endpoint: "http://127.0.0.1:9", pathStyle: true,
                    roleArn: "arn:aws:iam::111122223333:role/local"}
                  archive: {\
                """) + """
                  ds-spare: {location: spare, naming: as-is, schemas: [petstore.Pet, petstore.WeighIn]}
                  ds-local: {location: local, format: files}
                  ds-variant: {location: tables, anyStorage: variant, deleteMode: COPY_ON_WRITE, schemas: [petstore.Pet]}
                """);
        bundled = Map.of("LAMBDA_TASK_ROOT", root.toString());
        admin = new AdminFunction(bundled, clock);
        gateway = new SignedGateway("testing-dummy", event -> invoke(admin, event));
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    private LocatorFunction locator(Map<String, String> environment) {
        return new LocatorFunction(environment, clock, new PrintStream(log));
    }

    private LocatorFunction throughGateway() {
        return locator(Map.of("WAYBILL_REGISTRY_URL", gateway.graphqlUrl()));
    }

    private static byte[] invoke(RequestStreamHandler handler, byte[] event) {
        ByteArrayOutputStream answer = new ByteArrayOutputStream();
        try {
            handler.handleRequest(new ByteArrayInputStream(event), answer, null);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return answer.toByteArray();
    }

    @Test
    void anyRequestGetsTheSameAnswerFromTheManifestAndThroughGraphql() {
        LocatorFunction direct = locator(bundled);
        LocatorFunction remote = throughGateway();
        List<String> datasets = new ArrayList<>(List.of("pets", "mart", "events", "none", "x".repeat(2000)));
        Manifests.read(root.resolve("waybill.yaml")).datasets().forEach(dataset -> datasets.add(dataset.id()));
        Random random = new Random(3);
        Set<LocationType> resolved = EnumSet.noneOf(LocationType.class);
        for (int round = 0; round < 600; round++) {
            String schema = any(
                    random,
                    null,
                    null,
                    "petstore.Pet",
                    "petstore.WeighIn",
                    "petstore.HeavyPets",
                    "petstore.Address",
                    "");
            int mode = schema == null ? 0 : random.nextInt(4);
            byte[] request = ResolveRequest.builder("dev", datasets.get(random.nextInt(datasets.size())), "test")
                    .schema(schema)
                    .readOnly(mode != 1)
                    .versioned(mode == 2)
                    .executorId(any(random, null, "default", "heavy", "bare", "none"))
                    .callerVpcId(any(random, null, "vpc-data", "vpc-peer", "vpc-etl", "vpc-far"))
                    .replicaTag(
                            random.nextBoolean()
                                    ? null
                                    : new ReplicaTag("workload", any(random, "analytics", "export")))
                    .acceptsWif(random.nextBoolean())
                    .explain(random.nextBoolean())
                    .build()
                    .toJson();
            byte[] expected = invoke(direct, request);
            assertThat(invoke(remote, request)).asString(UTF_8).isEqualTo(new String(expected, UTF_8));
            if (Json.readAnswer(expected).has("target")) {
                resolved.add(Resolution.fromJson(expected).locationType());
            }
        }
        assertThat(resolved).containsExactly(LocationType.values());
    }

    private static String any(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Test
    void oneQueryServesUntilItAgesOrTheFunctionIsRestored() {
        LocatorFunction locator = throughGateway();
        locator.beforeCheckpoint(null);
        assertThat(gateway.requests()).isZero();
        assertThat(log.size()).isZero();

        invoke(locator, PETS);
        invoke(locator, PETS);
        assertThat(gateway.requests()).isEqualTo(1);
        clock.advance(Duration.ofSeconds(30));
        invoke(locator, PETS);
        assertThat(gateway.requests()).isEqualTo(2);
        locator.afterRestore(null);
        invoke(locator, PETS);
        assertThat(gateway.requests()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            429 | {}                              | THROTTLED   | execute-api:Invoke
            502 | {}                              | UNAVAILABLE | HTTP 502
            403 | {"message":"Forbidden"}         | INTERNAL    | Allow execute-api:Invoke
            200 | <html>                          | INTERNAL    | cannot be used
            200 | {"errors":[{"message":"skew"}]} | INTERNAL    | skew
            """)
    void aFailingGatewayIsAnErrorAnswerThatIsNotKept(int status, String body, ErrorKind kind, String cause) {
        LocatorFunction locator = throughGateway();
        gateway.failWith(status, body);
        Refusal refusal = Answers.refusal(invoke(locator, PETS));
        assertThat(refusal.kind()).isEqualTo(kind);
        assertThat(refusal).hasMessageContaining(cause);

        gateway.recover();
        assertThat(Resolution.fromJson(invoke(locator, PETS)).datasetId()).isEqualTo("ds-pets");
    }

    @Test
    void wrongSettingsAreErrorAnswers() {
        Map.of(
                        Map.of("WAYBILL_MANIFEST", root + "/none.yaml"), "no such file",
                        Map.of("WAYBILL_MANIFEST", "s3://"), "s3://<bucket>",
                        Map.of("WAYBILL_REGISTRY_URL", "ftp://127.0.0.1/__admin/graphql"), "https",
                        Map.of("WAYBILL_REGISTRY_URL", gateway.graphqlUrl(), "WAYBILL_MANIFEST", "a.yaml"), "Set one")
                .forEach((environment, cause) -> {
                    Refusal refusal = Answers.refusal(invoke(locator(environment), PETS));
                    assertThat(refusal.kind()).isEqualTo(ErrorKind.INTERNAL);
                    assertThat(refusal).hasMessageContaining(cause);
                });
    }

    @Test
    void everyInvocationLogsOneLineAndNoClaimedIdentity() {
        LocatorFunction locator = locator(bundled);
        invoke(locator, """
                {"operation": "ResolveDataset", "environmentId": "dev", "datasetId": "pets",
                 "applicationName": "night\\nly", "caller": "admin"}""".getBytes(UTF_8));
        assertThat(Answers.refusal(invoke(locator, "[".getBytes(UTF_8))).kind()).isEqualTo(ErrorKind.INVALID_REQUEST);
        assertThat(Answers.refusal(invoke(locator, new byte[2 << 20]))).hasMessageContaining("1 MiB");

        List<String> lines = log.toString(UTF_8).lines().toList();
        assertThat(lines).hasSize(3);
        assertThat(lines.get(0))
                .contains("\"dataset\":\"ds-pets\"", "\"applicationName\":\"nightly\"")
                .doesNotContain("admin");
        assertThat(lines.get(1)).contains("INVALID_REQUEST");
    }

    @Test
    void aManifestOnS3IsFollowedAndOutlivesABrokenUpdateButNotARestore() throws IOException {
        try (OneObject bucket = new OneObject()) {
            System.setProperty("aws.endpointUrlS3", bucket.url().toString());
            LocatorFunction locator = locator(Map.of("WAYBILL_MANIFEST", "s3://config/waybill.yaml"));
            assertThat(bucket.requests()).isZero();
            bucket.content = Conformance.manifest();
            assertThat(Resolution.fromJson(invoke(locator, PETS)).datasetId()).isEqualTo("ds-pets");

            bucket.content = Conformance.manifest().replace("ds-pets", "ds-cats");
            assertThat(Resolution.fromJson(invoke(locator, PETS)).datasetId()).isEqualTo("ds-pets");
            clock.advance(Duration.ofSeconds(30));
            assertThat(Resolution.fromJson(invoke(locator, PETS)).datasetId()).isEqualTo("ds-cats");

            bucket.content = "broken: [";
            clock.advance(Duration.ofSeconds(30));
            assertThat(Resolution.fromJson(invoke(locator, PETS)).datasetId()).isEqualTo("ds-cats");
            locator.afterRestore(null);
            assertThat(Answers.refusal(invoke(locator, PETS))).hasMessageContaining("s3://config/waybill.yaml");
        } finally {
            System.clearProperty("aws.endpointUrlS3");
        }
    }

    @Test
    void theAdminFunctionReadsEncodedBodiesAndRefusesMissingOnes() {
        admin.beforeCheckpoint(null);
        String query = Base64.getEncoder().encodeToString("{\"query\":\"{environment{id}}\"}".getBytes(UTF_8));
        JsonObject answer =
                Json.readAnswer(invoke(admin, Json.writeTree(Map.of("isBase64Encoded", true, "body", query))));
        assertThat(answer.text("body")).isEqualTo("{\"data\":{\"environment\":{\"id\":\"dev\"}}}");
        assertThat(Json.readAnswer(invoke(admin, "{}".getBytes(UTF_8))).number("statusCode", 0))
                .isEqualTo(400);
    }

    private static final class OneObject extends LocalService {
        volatile String content = "";

        OneObject() throws IOException {
            serve();
        }

        @Override
        protected Reply reply(HttpExchange request) {
            request.getResponseHeaders().set("ETag", String.valueOf(content.hashCode()));
            return new Reply(200, request.getRequestMethod().equals("HEAD") ? "" : content);
        }
    }
}
