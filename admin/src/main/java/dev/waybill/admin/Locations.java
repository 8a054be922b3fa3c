package dev.waybill.admin;

import dev.waybill.core.registry.Executor;
import dev.waybill.core.registry.Location;
import dev.waybill.core.registry.Topology;
import java.util.Map;

/** What the API shows of a location: what resolving needs, and not the Vendor's own settings. */
final class Locations {
    /** The field that names a location's GraphQL type. The schema does not offer it. */
    static final String TYPE_NAME = "typeName";

    private Locations() {}

    static Map<String, Object> describe(Location location) {
        Fields fields = new Fields()
                .with(TYPE_NAME, location.getClass().getSimpleName() + "Location")
                .with("id", location.id())
                .with("type", location.type().label());
        if (location instanceof Location.ObjectStore store) {
            fields.withText("uri", store.uri());
        }
        if (location instanceof Location.Aurora aurora) {
            fields.with("engine", aurora.engine().label())
                    .with("cluster", aurora.cluster())
                    .with("region", aurora.region())
                    .with("database", aurora.database())
                    .with("reachableFrom", aurora.reachableFrom())
                    .with("topology", aurora.topology() == null ? null : describe(aurora.topology()));
        } else if (location instanceof Location.Snowflake snowflake) {
            fields.with("account", snowflake.account())
                    .with("host", snowflake.host())
                    .with("database", snowflake.database())
                    .with("executor", describe(snowflake.executor()));
        } else if (location instanceof Location.S3Tables bucket) {
            fields.withText("tableBucketArn", bucket.tableBucketArn());
        } else if (location instanceof Location.Jdbc jdbc) {
            fields.with("url", jdbc.url().text())
                    .with(
                            "readUrl",
                            jdbc.readUrl() == null ? null : jdbc.readUrl().text())
                    .with("driver", jdbc.driver())
                    .with("secretArn", jdbc.secretArn())
                    .with("readSecretArn", jdbc.readSecretArn())
                    .with("properties", jdbc.properties());
        } else if (location instanceof Location.S3 bucket) {
            fields.with("region", bucket.region())
                    .withText("roleArn", bucket.roleArn())
                    .withText("endpoint", bucket.endpoint())
                    .with("pathStyle", bucket.pathStyle());
        } else if (location instanceof Location.Azure azure) {
            fields.with("hierarchical", azure.hierarchical());
        }
        return fields.map();
    }

    /** Naming an executor chooses a warehouse, so its role and secret are none of the caller's business. */
    static Map<String, Object> warehouseChoice(Executor executor) {
        return new Fields()
                .with("executorId", executor.id())
                .with("warehouse", executor.warehouse())
                .map();
    }

    private static Map<String, Object> describe(Executor executor) {
        return new Fields()
                .with("id", executor.id())
                .with("warehouse", executor.warehouse())
                .with("role", executor.role())
                .with("secretArn", executor.secretArn())
                .withText("workloadIdentity", executor.workloadIdentity())
                .map();
    }

    private static Map<String, Object> describe(Topology topology) {
        return new Fields()
                .with("vpcId", topology.vpcId())
                .with("writerEndpoint", topology.writerEndpoint())
                .with("readerEndpoint", topology.readerEndpoint())
                .with("port", topology.port())
                .with("public", topology.isPublic())
                .with("peeredVpcIds", topology.peeredVpcIds())
                .with("bastionInstanceId", topology.bastionInstanceId())
                .with(
                        "instances",
                        topology.instances().stream().map(Locations::describe).toList())
                .with(
                        "vpcEndpoints",
                        topology.vpcEndpoints().stream()
                                .map(Locations::describe)
                                .toList())
                .map();
    }

    private static Map<String, Object> describe(Topology.Instance instance) {
        return new Fields()
                .with("host", instance.host())
                .with("role", instance.role().label())
                .with("available", instance.available())
                .with("tags", instance.tags())
                .map();
    }

    private static Map<String, Object> describe(Topology.VpcEndpoint endpoint) {
        return Map.of("vpcId", endpoint.vpcId(), "fronts", endpoint.fronts(), "host", endpoint.host());
    }
}
