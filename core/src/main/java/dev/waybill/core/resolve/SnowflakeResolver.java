package dev.waybill.core.resolve;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.registry.Executor;
import dev.waybill.core.registry.Location;
import dev.waybill.protocol.Credential;
import dev.waybill.protocol.Endpoint;
import dev.waybill.protocol.Reachability;
import dev.waybill.protocol.Refusal;
import dev.waybill.protocol.Target;
import dev.waybill.protocol.Text;
import java.util.Map;

/** Names a Snowflake warehouse and points at a login. A requested executor chooses the first, never the second. */
final class SnowflakeResolver {
    // The one name that versions 3 and 4 of the driver both have.
    private static final String DRIVER = "net.snowflake.client.jdbc.SnowflakeDriver";

    private SnowflakeResolver() {}

    static Draft.Way resolve(Draft draft, Location.Snowflake account, Map<String, Executor> executors) {
        String warehouse = warehouse(draft, account.executor(), executors);
        Credential credential = credential(draft, account.executor());
        String namespace = draft.dataset().namespace();
        String role = account.executor().role();
        draft.property("sfURL", account.host());
        draft.property("sfDatabase", account.database());
        draft.property("sfSchema", namespace);
        draft.property("sfWarehouse", warehouse);
        if (role != null) {
            draft.property("sfRole", role);
        }
        String url = "jdbc:snowflake://" + account.host()
                + "/?db=" + Text.urlEncode(account.database())
                + "&schema=" + Text.urlEncode(namespace)
                + "&warehouse=" + Text.urlEncode(warehouse)
                + (role == null ? "" : "&role=" + Text.urlEncode(role));
        draft.because("Snowflake is reached over the internet, from anywhere.");
        return new Draft.Way(
                new Target.Jdbc(url, DRIVER, new Endpoint(account.host(), 443), Reachability.DIRECT, null), credential);
    }

    private static String warehouse(Draft draft, Executor own, Map<String, Executor> executors) {
        String requestedId = draft.request().executorId();
        Executor requested = requestedId == null ? own : executors.get(requestedId);
        if (requested == null) {
            throw Refusal.notFound("There is no executor " + Text.quote(requireNonNull(requestedId))
                    + ". Name one from the manifest, or leave 'executorId' out.");
        }
        Executor chosen = requested.warehouse() != null ? requested : own;
        if (chosen.warehouse() == null) {
            throw Refusal.notFound(
                    "No warehouse is declared for " + Text.quote(draft.dataset().id()) + ". Give the executor "
                            + Text.quote(own.id()) + " a warehouse, or name an executor that has one.");
        }
        draft.because(() -> "The warehouse is that of " + (chosen.equals(own) ? "the location's" : "the requested")
                + " executor, " + Text.quote(chosen.id()) + ".");
        return chosen.warehouse();
    }

    private static Credential credential(Draft draft, Executor own) {
        if (draft.request().acceptsWif() && own.workloadIdentity() != null) {
            draft.because("The caller accepts workload identity, and the location's executor declares it.");
            return new Credential.WorkloadIdentity(own.workloadIdentity());
        }
        if (own.secretArn() == null) {
            throw Refusal.notFound("The executor " + Text.quote(own.id()) + " has no credential to point at. "
                    + (own.workloadIdentity() == null
                            ? "Give it a secretArn or a workloadIdentity."
                            : "Ask with 'acceptsWif: true', or give it a secretArn."));
        }
        draft.because(() -> "The login is always that of the location's executor, " + Text.quote(own.id()) + ".");
        return new Credential.SecretsManager(own.secretArn());
    }
}
