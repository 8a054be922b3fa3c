package dev.waybill.core.resolve;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.registry.Location;
import dev.waybill.core.registry.Topology;
import dev.waybill.protocol.Credential;
import dev.waybill.protocol.Endpoint;
import dev.waybill.protocol.Notice;
import dev.waybill.protocol.Reachability;
import dev.waybill.protocol.ReplicaTag;
import dev.waybill.protocol.Target;
import dev.waybill.protocol.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Chooses a host of an Aurora cluster, and says how the caller reaches it. */
final class AuroraResolver {
    private AuroraResolver() {}

    private record Route(Reachability reachability, String host) {}

    static Draft.Way resolve(Draft draft, Location.Aurora cluster, Topology topology) {
        String canonicalHost = draft.request().readOnly() ? readHost(draft, topology) : writeHost(draft, topology);
        Route route = route(draft, cluster, topology, canonicalHost);
        boolean needsBastion = route.reachability() == Reachability.REQUIRES_TUNNEL
                || draft.request().needsBastionHint();
        // A plain driver checks the certificate against the host it dials, which an alias or a tunnel would fail.
        boolean checksHost = route.reachability() == Reachability.DIRECT;
        String namespace = draft.dataset().namespace();
        String database = switch (cluster.engine()) {
            case POSTGRESQL -> {
                draft.property("currentSchema", namespace);
                draft.property("sslmode", checksHost ? "verify-full" : "verify-ca");
                if (draft.request().readOnly()) {
                    draft.property("readOnlyMode", "always");
                }
                yield requireNonNull(cluster.database());
            }
            case MYSQL -> {
                draft.property("sslMode", checksHost ? "VERIFY_IDENTITY" : "VERIFY_CA");
                yield namespace;
            }
        };
        String url = "jdbc:" + cluster.engine().label() + "://" + route.host() + ":" + topology.port() + "/"
                + Text.urlEncode(database);
        return new Draft.Way(
                new Target.Jdbc(
                        url,
                        cluster.engine().driver(),
                        new Endpoint(canonicalHost, topology.port()),
                        route.reachability(),
                        needsBastion ? topology.bastionInstanceId() : null),
                new Credential.RdsIamToken());
    }

    private static String writeHost(Draft draft, Topology topology) {
        if (draft.request().replicaTag() != null) {
            draft.notice(Notice.REPLICA_TAG_IGNORED, "Writes go to the writer, so the replica tag was ignored.");
        }
        draft.because("A write goes to the cluster's writer endpoint.");
        return topology.writerEndpoint();
    }

    private static String readHost(Draft draft, Topology topology) {
        ReplicaTag tag = draft.request().replicaTag();
        boolean anyReader = false;
        List<String> tagged = new ArrayList<>();
        for (Topology.Instance instance : topology.instances()) {
            if (instance.role() == Topology.Role.READER && instance.available()) {
                anyReader = true;
                if (tag != null && tag.value().equals(instance.tags().get(tag.tag()))) {
                    tagged.add(instance.host());
                }
            }
        }
        if (!tagged.isEmpty()) {
            draft.because(() -> tagged.size() == 1
                    ? "This is the one available reader with the tag " + quoted(tag) + "."
                    : "This is one of " + tagged.size() + " available readers with the tag " + quoted(tag)
                            + ", picked at random.");
            return tagged.get(ThreadLocalRandom.current().nextInt(tagged.size()));
        }
        if (tag != null) {
            draft.notice(
                    Notice.REPLICA_NOT_FOUND,
                    "No available reader has the tag " + quoted(tag) + ", so this is the cluster's reader endpoint.");
        }
        if (!anyReader) {
            draft.notice(
                    Notice.NO_READER,
                    "The cluster has no available reader, so its reader endpoint leads to the writer.");
        }
        draft.because("A read with no tagged reader to go to uses the cluster's reader endpoint.");
        return topology.readerEndpoint();
    }

    private static String quoted(@Nullable ReplicaTag tag) {
        return Text.quote(String.valueOf(tag));
    }

    private static Route route(Draft draft, Location.Aurora cluster, Topology topology, String host) {
        String vpc = draft.request().callerVpcId();
        if (topology.isPublic()) {
            return route(draft, Reachability.DIRECT, host, "The cluster is public.");
        }
        if (vpc == null) {
            return draft.request().needsBastionHint()
                    ? tunnel(draft, topology, host, "The caller is in no VPC and asked for the bastion.")
                    : route(
                            draft,
                            Reachability.DIRECT,
                            host,
                            "The caller named no VPC, so it is taken to reach the cluster.");
        }
        if (vpc.equals(topology.vpcId())) {
            return route(draft, Reachability.DIRECT, host, "The caller is in the cluster's VPC.");
        }
        if (topology.peeredVpcIds().contains(vpc)) {
            return route(draft, Reachability.DIRECT, host, "The caller's VPC is peered with the cluster's.");
        }
        if (cluster.reachableFrom().contains(vpc)) {
            return route(draft, Reachability.DIRECT, host, "The location lists the caller's VPC in reachableFrom.");
        }
        for (Topology.VpcEndpoint endpoint : topology.vpcEndpoints()) {
            if (endpoint.vpcId().equals(vpc) && endpoint.fronts().equalsIgnoreCase(host)) {
                return route(
                        draft,
                        Reachability.VPC_ENDPOINT,
                        endpoint.host(),
                        "An endpoint in the caller's VPC fronts this host.");
            }
        }
        return tunnel(
                draft, topology, host, "The caller's VPC has no peering to the cluster and no endpoint for this host.");
    }

    private static Route tunnel(Draft draft, Topology topology, String host, String reason) {
        if (topology.bastionInstanceId() == null) {
            draft.notice(
                    Notice.NO_BASTION,
                    "A tunnel is needed, but no bastion is known. Tag an instance in the cluster's VPC"
                            + " depot:bastion=true, or declare bastionInstanceId.");
        }
        return route(draft, Reachability.REQUIRES_TUNNEL, host, reason);
    }

    private static Route route(Draft draft, Reachability reachability, String host, String reason) {
        draft.because(reason);
        return new Route(reachability, host);
    }
}
