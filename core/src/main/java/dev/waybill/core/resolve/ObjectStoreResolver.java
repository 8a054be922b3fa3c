package dev.waybill.core.resolve;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.registry.Dataset;
import dev.waybill.core.registry.Location;
import dev.waybill.protocol.Credential;
import dev.waybill.protocol.Target;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Points at the door where a caller proves who it is and gets storage credentials. */
final class ObjectStoreResolver {
    private ObjectStoreResolver() {}

    static Draft.Way resolve(Draft draft, Location.ObjectStore store, String publicUrl) {
        Dataset.Storage storage = requireNonNull(draft.dataset().storage());
        Map<String, String> properties = new LinkedHashMap<>();
        return switch (storage.format()) {
            case FILES -> {
                draft.because("The Vendor mints short-lived credentials for the folders that the caller holds.");
                if (store instanceof Location.S3 bucket) {
                    describe(bucket, properties);
                }
                yield new Draft.Way(
                        new Target.ObjectStore(storage.root().toString(), Collections.unmodifiableMap(properties)),
                        new Credential.Vended(publicUrl + "/v1/credentials"));
            }
            case ICEBERG -> {
                draft.because("Waybill's Iceberg catalog mints short-lived credentials with each table it loads.");
                String uri = publicUrl + "/iceberg";
                properties.put("type", "rest");
                properties.put("uri", uri);
                properties.put("warehouse", draft.dataset().id());
                properties.put("header.X-Iceberg-Access-Delegation", "vended-credentials");
                yield new Draft.Way(
                        new Target.IcebergRest(Collections.unmodifiableMap(properties)), new Credential.Vended(uri));
            }
        };
    }

    private static void describe(Location.S3 bucket, Map<String, String> properties) {
        properties.put("client.region", bucket.region());
        if (bucket.endpoint() != null) {
            properties.put("s3.endpoint", bucket.endpoint().toString());
        }
        if (bucket.pathStyle()) {
            properties.put("s3.path-style-access", "true");
        }
    }
}
