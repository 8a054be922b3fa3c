package dev.waybill.core.local;

import dev.waybill.core.access.Access;
import dev.waybill.core.access.Caller;
import dev.waybill.core.registry.Dataset;
import dev.waybill.core.registry.Registry;
import dev.waybill.core.resolve.Resolver;
import dev.waybill.core.resolve.TopologySource;
import dev.waybill.protocol.DatasetSummary;
import dev.waybill.protocol.Directory;
import dev.waybill.protocol.Refusal;
import dev.waybill.protocol.Resolution;
import dev.waybill.protocol.ResolveRequest;
import dev.waybill.protocol.SchemaSummary;
import java.time.Clock;
import java.util.List;

/** Answers from one revision of a manifest. */
public final class ManifestDirectory implements Directory {
    private final Access access;
    private final Resolver resolver;

    public ManifestDirectory(Registry registry, TopologySource topologies, Clock clock) {
        this.access = new Access(registry);
        this.resolver = new Resolver(topologies, clock, null);
    }

    @Override
    public Resolution resolve(ResolveRequest request) {
        return Refusal.await(resolver.resolve(access, Caller.ANYONE, request));
    }

    @Override
    public String environmentId() {
        return access.registry().environment().id();
    }

    @Override
    public List<DatasetSummary> datasets() {
        return access.registry().datasets().stream()
                .map(ManifestDirectory::summary)
                .toList();
    }

    private static DatasetSummary summary(Dataset dataset) {
        Dataset.Storage storage = dataset.storage();
        return new DatasetSummary(
                dataset.id(),
                dataset.alias(),
                dataset.location().id(),
                dataset.location().type(),
                storage == null ? null : storage.format().label(),
                dataset.schemas().values().stream()
                        .map(schema -> new SchemaSummary(schema.name(), schema.kind(), schema.versioned()))
                        .toList());
    }
}
