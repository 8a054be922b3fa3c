package dev.waybill.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import dev.waybill.admin.RegistryApi;
import dev.waybill.core.access.Caller;
import dev.waybill.protocol.Json;
import dev.waybill.protocol.JsonObject;
import dev.waybill.protocol.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Clock;
import java.util.Base64;
import java.util.Map;
import org.crac.Resource;

/**
 * The registry's GraphQL API, behind an API Gateway proxy route in either payload format. The gateway's IAM
 * authorisation decides who gets here, and whoever does sees every dataset.
 */
final class AdminFunction implements RequestStreamHandler, Resource {
    private final DeployedManifest manifest;

    AdminFunction() {
        this(System.getenv(), Clock.systemUTC());
        Priming.register(this);
    }

    AdminFunction(Map<String, String> environment, Clock clock) {
        manifest = new DeployedManifest(environment, clock);
        manifest.preload();
    }

    @Override
    public void handleRequest(InputStream event, OutputStream response, Context context) throws IOException {
        int status = 200;
        byte[] body;
        try {
            byte[] query = Limits.checked(bodyOf(Json.readRequest(event.readAllBytes())));
            body = RegistryApi.execute(manifest.current(), Caller.ANYONE, query);
        } catch (RuntimeException | LinkageError failure) {
            Refusal refusal = Refusal.from(failure);
            status = refusal.kind().httpStatus();
            body = refusal.toJson();
        }
        response.write(Json.writeTree(Map.of(
                "statusCode",
                status,
                "headers",
                Map.of("content-type", "application/json", "cache-control", "no-store"),
                "body",
                new String(body, UTF_8))));
    }

    private static byte[] bodyOf(JsonObject event) {
        String body = requireNonNullElse(event.optionalText("body"), "");
        return event.flag("isBase64Encoded", false) ? Base64.getDecoder().decode(body) : body.getBytes(UTF_8);
    }

    @Override
    public void beforeCheckpoint(org.crac.Context<? extends Resource> context) {
        Priming.admin();
    }

    @Override
    public void afterRestore(org.crac.Context<? extends Resource> context) {
        manifest.forgetRemote();
    }
}
