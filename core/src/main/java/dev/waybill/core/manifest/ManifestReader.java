package dev.waybill.core.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.registry.Dataset;
import dev.waybill.core.registry.Environment;
import dev.waybill.core.registry.Executor;
import dev.waybill.core.registry.IdentityProvider;
import dev.waybill.core.registry.Location;
import dev.waybill.core.registry.Principal;
import dev.waybill.core.registry.Registry;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Merges a manifest's files by top-level key, and reads each section after those that it refers to. */
final class ManifestReader {
    private static final List<String> MAPPINGS =
            List.of("environment", "executors", "locations", "schemas", "datasets", "principals", "identityProviders");

    private final Problems problems = new Problems();
    private final Map<String, List<Value>> sections = new HashMap<>();
    private final List<Value> grants = new ArrayList<>();
    private @Nullable Value environment;

    ManifestReader(List<ManifestFile> files) {
        for (String key : MAPPINGS) {
            sections.put(key, new ArrayList<>());
        }
        List<Value> documents = parse(files);
        boolean hasVersion = false;
        for (int index = 0; index < documents.size(); index++) {
            try (Fields top = documents.get(index).fields()) {
                hasVersion |= top.optional("version") != null;
                merge(top);
                // Any of the files may hold these two.
                if (index == documents.size() - 1) {
                    if (!hasVersion) {
                        top.required("version");
                    }
                    if (environment == null) {
                        top.required("environment");
                    }
                }
            }
        }
    }

    private List<Value> parse(List<ManifestFile> files) {
        Allowance aliases = new Allowance();
        List<Value> documents = new ArrayList<>();
        for (ManifestFile file : files) {
            try {
                for (Node document : file.isJson() ? JsonNodes.parse(file) : YamlNodes.parse(file, aliases)) {
                    documents.add(new Value(problems, file.name(), document));
                }
            } catch (ManifestException malformed) {
                malformed.problems().forEach(problems::add);
            }
        }
        // With a file unread, references into it would be reported as dangling.
        problems.throwIfAny();
        if (documents.isEmpty()) {
            throw new ManifestException(
                    files.get(0).name(), 1, "The manifest is empty. 'waybill init' writes one to start from.");
        }
        return documents;
    }

    private void merge(Fields top) {
        top.text("version", Form.VERSION);
        for (String key : MAPPINGS) {
            Value section = top.optional(key);
            if (section != null) {
                entries(key).addAll(section.entries());
            }
        }
        grants.addAll(top.items("grants"));
        top.text("$schema", Form.TEXT);
        if (environment == null) {
            environment = top.optional("environment");
        }
    }

    Registry registry(String revision) {
        Environment settings = environment == null ? null : environment(environment);
        Section<Executor> executors = Section.of(section("executors"), Form.ID, LocationReader::executor);
        Section<Location> locations = Section.of(section("locations"), Form.ID, new LocationReader(executors));
        SchemaReader schemas = new SchemaReader(section("schemas"));
        Section<Dataset> datasets =
                new DatasetReader(locations, schemas.read(), new PhysicalNames(schemas)).read(section("datasets"));
        Section<IdentityProvider> providers = IdentityReader.providers(section("identityProviders"));
        Section<Principal> principals = IdentityReader.principals(section("principals"), providers.ids());
        Registry.Policy policy = new Registry.Policy(
                List.copyOf(principals.read().values()),
                List.copyOf(providers.read().values()),
                new GrantReader(datasets, principals, providers.ids()).read(grants));
        problems.throwIfAny();
        return new Registry(
                revision,
                requireNonNull(settings),
                executors.read(),
                locations.read(),
                datasets.read().values(),
                policy);
    }

    private List<Value> entries(String key) {
        return requireNonNull(sections.get(key));
    }

    private Map<String, Value> section(String key) {
        return Value.byKey(entries(key));
    }

    private Environment environment(Value first) {
        try (Fields fields = new Fields(first, entries("environment"))) {
            String id = fields.requiredText("id", Form.ID);
            Duration resolutionTtl = duration(fields, "resolutionTtl", "1s", "168h");
            // What STS accepts. It refuses anything else rather than trim it.
            Duration credentialTtl = duration(fields, "credentialTtl", "15m", "12h");
            URI publicUrl = fields.baseUrl("publicUrl");
            return new Environment(
                    id,
                    requireNonNullElse(resolutionTtl, Environment.DEFAULT_RESOLUTION_TTL),
                    requireNonNullElse(credentialTtl, Environment.DEFAULT_CREDENTIAL_TTL),
                    publicUrl == null ? null : publicUrl.toString());
        }
    }

    private static @Nullable Duration duration(Fields fields, String key, String least, String most) {
        String text = fields.text(key, Form.DURATION);
        if (text == null) {
            return null;
        }
        Duration duration = duration(text);
        if (duration.compareTo(duration(least)) < 0 || duration.compareTo(duration(most)) > 0) {
            fields.at(key).problem("This must be from " + least + " to " + most + ".");
        }
        return duration;
    }

    private static Duration duration(String text) {
        return Duration.parse("PT" + text);
    }
}
