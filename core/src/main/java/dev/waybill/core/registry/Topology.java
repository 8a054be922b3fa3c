package dev.waybill.core.registry;

import dev.waybill.protocol.Labelled;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The hosts of an Aurora cluster and the ways to reach them, as declared or as discovered. */
public record Topology(
        String vpcId,
        String writerEndpoint,
        String readerEndpoint,
        int port,
        boolean isPublic,
        Set<String> peeredVpcIds,
        @Nullable String bastionInstanceId,
        List<Instance> instances,
        List<VpcEndpoint> vpcEndpoints) {
    public enum Role implements Labelled {
        WRITER,
        READER;

        @Override
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record Instance(String host, Role role, boolean available, Map<String, String> tags) {}

    /** An alias, {@code host}, by which callers in {@code vpcId} reach the host {@code fronts}. */
    public record VpcEndpoint(String vpcId, String fronts, String host) {}
}
