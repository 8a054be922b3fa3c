package dev.waybill.core.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.registry.Engine;
import dev.waybill.core.registry.Location;
import dev.waybill.core.registry.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an Aurora location and its declared topology. */
final class AuroraReader {
    private static final Map<String, Engine> ENGINES = Value.choices(Engine.values());
    private static final Map<String, Topology.Role> ROLES = Value.choices(Topology.Role.values());

    private AuroraReader() {}

    static @Nullable Location read(String id, Fields fields) {
        Engine engine = fields.choice(fields.required("engine"), ENGINES);
        String cluster = fields.requiredText("cluster", Form.TEXT);
        String region = fields.requiredText("region", Form.REGION);
        if (engine == Engine.MYSQL) {
            fields.forbid("database", "On MySQL each dataset's 'namespace' is its database.");
        } else if (engine == Engine.POSTGRESQL) {
            fields.required("database");
        }
        String database = fields.text("database", Form.NAME);
        if (database != null) {
            NameRules.POSTGRESQL.check(NameRules.Use.DATABASE, database, fields.at("database"));
        }
        Set<String> reachableFrom = fields.texts("reachableFrom");
        Value declared = fields.optional("topology");
        Topology topology = declared == null ? null : topology(declared, requireNonNullElse(engine, Engine.POSTGRESQL));
        return engine == null
                ? null
                : new Location.Aurora(id, engine, cluster, region, database, reachableFrom, topology);
    }

    private static Topology topology(Value declared, Engine engine) {
        try (Fields fields = declared.fields()) {
            String vpcId = fields.requiredText("vpcId", Form.TEXT);
            String writer = fields.requiredText("writerEndpoint", Form.HOST);
            String reader = fields.requiredText("readerEndpoint", Form.HOST);
            Set<String> hosts = new LinkedHashSet<>(List.of(writer, reader));
            List<Topology.Instance> instances = new ArrayList<>();
            for (Value item : fields.items(fields.required("instances"))) {
                Topology.Instance instance = instance(item);
                instances.add(instance);
                hosts.add(instance.host());
            }
            List<Topology.VpcEndpoint> endpoints = new ArrayList<>();
            for (Value item : fields.items("vpcEndpoints")) {
                endpoints.add(vpcEndpoint(item, hosts));
            }
            return new Topology(
                    vpcId,
                    writer,
                    reader,
                    port(fields, engine),
                    fields.flag("public", false),
                    fields.texts("peeredVpcIds"),
                    fields.text("bastionInstanceId", Form.TOKEN),
                    List.copyOf(instances),
                    List.copyOf(endpoints));
        }
    }

    private static int port(Fields fields, Engine engine) {
        String text = fields.text("port", Form.PORT);
        int port = text == null ? engine.defaultPort() : Integer.parseInt(text);
        if (port > 65_535) {
            fields.at("port").problem("This must be " + Form.PORT.description() + ".");
        }
        return port;
    }

    private static Topology.Instance instance(Value item) {
        try (Fields fields = item.fields()) {
            String host = fields.requiredText("host", Form.HOST);
            Topology.Role role = fields.choice(fields.required("role"), ROLES);
            Map<String, String> tags = new LinkedHashMap<>();
            for (Value tag : fields.entries("tags")) {
                tag.checkKey(Form.NAME);
                tags.put(tag.key(), requireNonNullElse(tag.text(Form.ANY), ""));
            }
            return new Topology.Instance(
                    host,
                    requireNonNullElse(role, Topology.Role.WRITER),
                    fields.flag("available", true),
                    Collections.unmodifiableMap(tags));
        }
    }

    private static Topology.VpcEndpoint vpcEndpoint(Value item, Set<String> hosts) {
        try (Fields fields = item.fields()) {
            // A host that could not be read is empty, and may be the one that is meant.
            String fronts = hosts.contains("")
                    ? fields.requiredText("fronts", Form.HOST)
                    : fields.reference(fields.required("fronts"), "endpoint or instance", hosts);
            return new Topology.VpcEndpoint(
                    fields.requiredText("vpcId", Form.TEXT),
                    requireNonNullElse(fronts, ""),
                    fields.requiredText("host", Form.HOST));
        }
    }
}
