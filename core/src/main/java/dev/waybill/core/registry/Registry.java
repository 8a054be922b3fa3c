package dev.waybill.core.registry;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One revision of the manifest, checked and indexed. A reload builds a new one and swaps it in whole. */
public final class Registry {
    private final String revision;
    private final Environment environment;
    private final Map<String, Executor> executors;
    private final Map<String, Location> locations;
    private final List<Dataset> datasets;
    private final Map<String, Dataset> datasetsByName = new HashMap<>();
    private final Policy policy;

    /** Who exists, and what they may do. */
    public record Policy(List<Principal> principals, List<IdentityProvider> identityProviders, List<Grant> grants) {
        public static final Policy NONE = new Policy(List.of(), List.of(), List.of());

        /** With nobody who could prove an identity, a server runs in open mode. */
        public boolean isOpen() {
            return principals.isEmpty() && identityProviders.isEmpty();
        }
    }

    /** The revision is a digest of the manifest's content. */
    public Registry(
            String revision,
            Environment environment,
            Map<String, Executor> executors,
            Map<String, Location> locations,
            Collection<Dataset> datasets,
            Policy policy) {
        this.revision = revision;
        this.environment = environment;
        this.executors = Collections.unmodifiableMap(executors);
        this.locations = Collections.unmodifiableMap(locations);
        this.policy = policy;
        Map<String, Dataset> sorted = new TreeMap<>();
        for (Dataset dataset : datasets) {
            sorted.put(dataset.id(), dataset);
            datasetsByName.put(dataset.id(), dataset);
            if (dataset.alias() != null) {
                datasetsByName.put(dataset.alias(), dataset);
            }
        }
        this.datasets = List.copyOf(sorted.values());
    }

    public String revision() {
        return revision;
    }

    public Environment environment() {
        return environment;
    }

    public Map<String, Executor> executors() {
        return executors;
    }

    public Map<String, Location> locations() {
        return locations;
    }

    /** Sorted by id. */
    public List<Dataset> datasets() {
        return datasets;
    }

    public @Nullable Dataset dataset(String idOrAlias) {
        return datasetsByName.get(idOrAlias);
    }

    public Policy policy() {
        return policy;
    }
}
