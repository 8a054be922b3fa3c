package dev.waybill.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.client.aws.AwsIdentity;
import dev.waybill.protocol.DatasetSummary;
import dev.waybill.protocol.ErrorKind;
import dev.waybill.protocol.Json;
import dev.waybill.protocol.JsonObject;
import dev.waybill.protocol.LocationType;
import dev.waybill.protocol.Loopback;
import dev.waybill.protocol.Refusal;
import dev.waybill.protocol.Resolution;
import dev.waybill.protocol.ResolveRequest;
import dev.waybill.protocol.SchemaKind;
import dev.waybill.protocol.SchemaSummary;
import dev.waybill.protocol.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Waybill server, and what this caller proves itself with. */
record ServerSource(
        Server server, @Nullable Secret token, @Nullable Path tokenFile) implements Source {
    private static final String GRAPHQL = "/__admin/graphql";
    private static final String DATASETS = "query($after: String) { datasets(first: 200, after: $after) { next"
            + " items { id alias location { id type } format schemas { name kind versioned } } } }";
    private static final int LONGEST_TOKEN = 64 << 10;

    /** What is learnt of a server once, whoever asks. */
    static final class Server {
        private final URI url;
        private final Clock clock;
        private volatile @Nullable String environmentId;
        private volatile @Nullable AwsIdentity awsIdentity;

        Server(String url, Clock clock) {
            this.url = Http.baseUrl(url, "'server'");
            this.clock = clock;
        }
    }

    @Override
    public Answer resolve(ResolveRequest request) {
        Http.Reply reply = post("/v1/resolve", request.toJson());
        return new Answer(Resolution.fromJson(reply.body()), reply.date());
    }

    @Override
    public String environmentId() {
        String id = server.environmentId;
        if (id == null) {
            id = query("{ environment { id } }", Map.of()).object("environment").text("id");
            server.environmentId = id;
        }
        return id;
    }

    @Override
    public List<DatasetSummary> datasets() {
        List<DatasetSummary> datasets = new ArrayList<>();
        String after = null;
        do {
            JsonObject page = query(DATASETS, after == null ? Map.of() : Map.of("after", after))
                    .object("datasets");
            page.objects("items").forEach(item -> datasets.add(summary(item)));
            after = page.optionalText("next");
        } while (after != null);
        return datasets;
    }

    private static DatasetSummary summary(JsonObject dataset) {
        JsonObject location = dataset.object("location");
        return new DatasetSummary(
                dataset.text("id"),
                dataset.optionalText("alias"),
                location.text("id"),
                location.constant("type", LocationType.class),
                dataset.optionalText("format"),
                dataset.objects("schemas").stream()
                        .map(schema -> new SchemaSummary(
                                schema.text("name"),
                                schema.constant("kind", SchemaKind.class),
                                schema.flag("versioned", false)))
                        .toList());
    }

    private JsonObject query(String query, Map<String, String> variables) {
        JsonObject answer = post(GRAPHQL, Json.writeTree(Map.of("query", query, "variables", variables)))
                .json();
        if (answer == null) {
            throw notWaybill(ErrorKind.INTERNAL, "no JSON", 0);
        }
        for (JsonObject error : answer.objects("errors")) {
            throw new Refusal(ErrorKind.INTERNAL, "The server's registry answered: " + error.text("message"));
        }
        return answer.object("data");
    }

    /** Returns only a success. */
    Http.Reply post(String path, byte[] body) {
        URI url = URI.create(server.url + path);
        Http.Reply reply = Http.post(url, headers(), body);
        if (reply.status() == ErrorKind.UNAUTHENTICATED.httpStatus() && answersChallenge(reply)) {
            reply = Http.post(url, headers(), body);
        }
        if (reply.status() / 100 == 2) {
            return reply;
        }
        JsonObject answer = reply.json();
        throw answer != null && "ERROR".equals(answer.asMap().get("outcome"))
                ? Refusal.fromEnvelope(answer)
                : notWaybill(reply.errorKind(), "HTTP status " + reply.status(), reply.retryAfterSeconds());
    }

    private Refusal notWaybill(ErrorKind kind, String what, int retryAfterSeconds) {
        return new Refusal(
                kind,
                server.url + " answered with " + what + ", and not as Waybill does. Check 'server', and any proxy"
                        + " in front of it.",
                retryAfterSeconds);
    }

    private boolean answersChallenge(Http.Reply reply) {
        String challenge = reply.header("WWW-Authenticate");
        if (challenge == null || token != null || tokenFile != null) {
            return false;
        }
        // Proofs are dated by the server's clock, which is the one that judges them.
        Instant serverTime = reply.date();
        Duration skew = serverTime == null ? Duration.ZERO : Duration.between(server.clock.instant(), serverTime);
        AwsIdentity identity = AwsIdentity.answering(challenge, server.url, Clock.offset(server.clock, skew));
        server.awsIdentity = identity;
        return identity != null;
    }

    private Map<String, String> headers() {
        Secret bearer = bearerToken();
        return bearer == null
                ? Map.of("Content-Type", "application/json")
                : Map.of("Content-Type", "application/json", "Authorization", "Bearer " + bearer.reveal());
    }

    /** An AWS identity's token comes only after the server has asked for one. */
    @Nullable
    Secret bearerToken() {
        Secret bearer = tokenFile != null ? read(tokenFile) : token;
        AwsIdentity identity = server.awsIdentity;
        if (bearer == null && identity != null) {
            bearer = identity.token();
        }
        if (bearer == null) {
            return null;
        }
        if (!Loopback.orHttps(server.url)) {
            throw Refusal.invalid(
                    "A token goes over plain HTTP to loopback only. Reach " + server.url.getHost() + " by https://.");
        }
        if (bearer.reveal().length() > LONGEST_TOKEN || !bearer.reveal().matches("[!-~]+")) {
            throw Refusal.invalid((tokenFile == null ? "The token" : "What " + tokenFile + " holds")
                    + " is not one word of plain ASCII. Give the token alone, without 'Bearer' or a second line.");
        }
        return bearer;
    }

    private static Secret read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new Secret(new String(in.readNBytes(LONGEST_TOKEN + 1), UTF_8)
                    .replace("\uFEFF", "")
                    .strip());
        } catch (IOException unreadable) {
            // The path is left out: it may be the token itself, given to the wrong option.
            throw Refusal.invalid("The file that 'tokenFile' names cannot be read ("
                    + unreadable.getClass().getSimpleName() + "). Check its path and permissions.");
        }
    }
}
