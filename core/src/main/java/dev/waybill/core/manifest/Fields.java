package dev.waybill.core.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.protocol.Arn;
import dev.waybill.protocol.Text;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A mapping with fixed keys. Closing it reports the keys that nobody asked for and the required ones that are missing,
 * so each key is named once, where it is read. A key whose value is null counts as absent.
 */
final class Fields implements AutoCloseable {
    private static final Function<String, Arn> ARN = Arn::parse;

    private final Value owner;
    private final Map<String, Value> entries;
    private final Set<String> asked = new LinkedHashSet<>();
    private final List<String> missing = new ArrayList<>();
    private boolean othersAllowed;

    Fields(Value owner, List<Value> entries) {
        this.owner = owner;
        this.entries = Value.byKey(entries);
    }

    /** The entry even if its value is null, for keys whose absence allows more. */
    @Nullable
    Value written(String key) {
        asked.add(key);
        return entries.get(key);
    }

    /** Where to report a problem with a key that may have been left out. */
    Value at(String key) {
        return entries.getOrDefault(key, owner);
    }

    @Nullable
    Value optional(String key) {
        Value value = written(key);
        return value == null || value.is(Node.Kind.NULL) ? null : value;
    }

    /** Notes that a key must be given, and returns it for the call that reads it. */
    String required(String key) {
        if (optional(key) == null) {
            missing.add(key);
        }
        return key;
    }

    /** Empty if it is missing or wrong; the manifest is then refused anyway. */
    String requiredText(String key, Form form) {
        return requireNonNullElse(text(required(key), form), "");
    }

    @Nullable
    String text(String key, Form form) {
        Value value = optional(key);
        return value == null ? null : value.text(form);
    }

    <T> @Nullable T parsed(String key, Form form, Function<String, T> parser) {
        Value value = optional(key);
        return value == null ? null : value.parsed(form, parser);
    }

    @Nullable
    Arn arn(String key, Form form) {
        return parsed(key, form, ARN);
    }

    @Nullable
    URI baseUrl(String key) {
        return parsed(key, Form.TEXT, WebUrls::base);
    }

    <T> @Nullable T choice(String key, Map<String, T> choices) {
        Value value = optional(key);
        return value == null ? null : value.choice(choices);
    }

    @Nullable
    String reference(String key, String kind, Set<String> declared) {
        Value value = optional(key);
        return value == null ? null : value.reference(kind, declared);
    }

    boolean flag(String key, boolean otherwise) {
        String text = text(key, Form.FLAG);
        return text == null ? otherwise : Boolean.parseBoolean(text);
    }

    List<Value> items(String key) {
        Value value = optional(key);
        return value == null ? List.of() : value.items();
    }

    /** The items that could be read. */
    <T> List<T> list(String key, Form form, Function<String, T> parser) {
        List<T> list = new ArrayList<>();
        for (Value item : items(key)) {
            T parsed = item.parsed(form, parser);
            if (parsed != null) {
                list.add(parsed);
            }
        }
        return List.copyOf(list);
    }

    List<Arn> roles(String key) {
        return list(key, Form.ROLE_ARN, ARN);
    }

    Set<String> texts(String key) {
        return frozen(list(key, Form.TEXT, Function.identity()));
    }

    /** A mapping whose keys are the author's own. */
    Collection<Value> entries(String key) {
        Value value = optional(key);
        return value == null ? List.of() : Value.byKey(value.entries()).values();
    }

    /** A key that means something elsewhere, but not here. */
    void forbid(String key, String reason) {
        Value value = entries.remove(key);
        if (value != null && !value.is(Node.Kind.NULL)) {
            value.problem(reason + " Remove it.");
        }
    }

    /** For when an earlier problem leaves it unknown which keys belong. */
    void allowOthers() {
        othersAllowed = true;
    }

    /** An unmodifiable set in the given order, which is small in the usual case. */
    static Set<String> frozen(Collection<String> texts) {
        return texts.size() < 2 ? Set.copyOf(texts) : Collections.unmodifiableSet(new LinkedHashSet<>(texts));
    }

    @Override
    public void close() {
        for (Value entry : entries.values()) {
            if (!asked.contains(entry.key())) {
                reportUnknown(entry);
            }
        }
        if (owner.is(Node.Kind.MAPPING) || owner.is(Node.Kind.NULL)) {
            for (String key : missing) {
                at(key).problem("'" + key + (entries.containsKey(key) ? "' needs a value." : "' is missing. Add it."));
            }
        }
    }

    private void reportUnknown(Value entry) {
        String meant = entry.closest(entry.key(), asked);
        // A misspelled key is one mistake, so the key that was meant is not also reported as missing.
        if (missing.remove(meant) || !othersAllowed) {
            entry.problem("Unknown key " + Text.quote(entry.key()) + "."
                    + (meant == null
                            ? " The keys here are " + String.join(", ", asked) + "."
                            : Spelling.didYouMean(meant)));
        }
    }
}
