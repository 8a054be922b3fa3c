package dev.waybill.core.resolve;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.registry.Dataset;
import dev.waybill.core.registry.Schema;
import dev.waybill.core.settings.Settings;
import dev.waybill.protocol.Credential;
import dev.waybill.protocol.Explanation;
import dev.waybill.protocol.Notice;
import dev.waybill.protocol.Resolution;
import dev.waybill.protocol.ResolveRequest;
import dev.waybill.protocol.ResolvedSchema;
import dev.waybill.protocol.SchemaSummary;
import dev.waybill.protocol.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An answer in the making, for a request that has passed the common rules. */
final class Draft {
    private final ResolveRequest request;
    private final Dataset dataset;
    private final @Nullable Schema schema;
    private final Map<String, String> properties = new LinkedHashMap<>();
    private final List<Notice> notices = new ArrayList<>();
    private final List<String> reasons = new ArrayList<>();

    /** What the resolver of each location type decides. */
    record Way(Target target, Credential credential) {}

    Draft(ResolveRequest request, Dataset dataset, @Nullable Schema schema) {
        this.request = request;
        this.dataset = dataset;
        this.schema = schema;
    }

    ResolveRequest request() {
        return request;
    }

    Dataset dataset() {
        return dataset;
    }

    /** Absent unless the request names a schema. */
    Schema.@Nullable Layout layout() {
        return schema == null ? null : dataset.layout(schema);
    }

    void property(String name, String value) {
        properties.put(name, value);
    }

    void notice(String kind, String message) {
        notices.add(new Notice(kind, message));
    }

    /** Records why something was chosen, if the request asks. */
    void because(String reason) {
        if (request.explain()) {
            reasons.add(reason);
        }
    }

    /** The same, for a sentence that is worth building only then. */
    void because(Supplier<String> reason) {
        if (request.explain()) {
            reasons.add(reason.get());
        }
    }

    /** The server's URL is absent if the answer comes from the Lambda or from this process. */
    Resolution finish(Way way, Instant expiresAt, @Nullable String serverUrl) {
        properties.put(Resolution.READ_ONLY, String.valueOf(request.readOnly()));
        if (request.partition() != null) {
            properties.put("partition", request.partition());
        }
        Resolution answer = answer(way, expiresAt, null);
        if (!request.explain()) {
            return answer;
        }
        Map<String, String> settings = Settings.of(answer, Settings.urlOf(request, serverUrl));
        return answer(way, expiresAt, new Explanation(List.copyOf(reasons), deployedSchemas(), settings));
    }

    private Resolution answer(Way way, Instant expiresAt, @Nullable Explanation explanation) {
        return new Resolution(
                dataset.id(),
                dataset.alias(),
                dataset.location().type(),
                way.target(),
                way.credential(),
                Collections.unmodifiableMap(properties),
                schema == null ? null : resolved(schema),
                List.copyOf(notices),
                expiresAt,
                explanation);
    }

    private ResolvedSchema resolved(Schema named) {
        Schema.Layout layout = dataset.layout(named);
        String deployedName = request.versioned() ? requireNonNull(layout.historyTable()) : layout.table();
        return new ResolvedSchema(named.name(), named.kind(), dataset.namespace(), deployedName, layout.columns());
    }

    private List<SchemaSummary> deployedSchemas() {
        return dataset.schemas().values().stream()
                .filter(each -> each.kind().deployed())
                .map(each -> new SchemaSummary(each.name(), each.kind(), each.versioned()))
                .toList();
    }
}
