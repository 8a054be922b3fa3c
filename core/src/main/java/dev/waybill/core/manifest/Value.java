package dev.waybill.core.manifest;

import dev.waybill.protocol.Labelled;
import dev.waybill.protocol.Refusal;
import dev.waybill.protocol.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A node, and the way to it. Asked for something that it is not, it records a problem and gives null or nothing, so
 * that reading goes on.
 */
final class Value {
    private final Problems problems;
    private final String file;
    private final Node node;
    private final @Nullable Value parent;
    private final int index;

    Value(Problems problems, String file, Node document) {
        this(problems, file, document, null, 0);
    }

    private Value(Problems problems, String file, Node node, @Nullable Value parent, int index) {
        this.problems = problems;
        this.file = file;
        this.node = node;
        this.parent = parent;
        this.index = index;
    }

    String key() {
        return node.key();
    }

    boolean is(Node.Kind kind) {
        return node.kind() == kind;
    }

    /** The file and the line. */
    String place() {
        return file + ":" + node.line();
    }

    void problem(String message) {
        problems.add(new Problem(file, node.line(), parent == null ? message : path() + ": " + message));
    }

    /** Such as {@code grants[2].to}, since a line alone says little in a file that a program wrote. */
    private String path() {
        if (parent == null) {
            return "";
        }
        String above = parent.path();
        if (parent.is(Node.Kind.LIST)) {
            return above + "[" + index + "]";
        }
        return (above.isEmpty() ? "" : above + ".") + (Form.ID.matches(key()) ? key() : Text.quote(key()));
    }

    /** A "did you mean", or else what is offered instead. */
    String suggestion(String typed, Collection<String> names, String otherwise) {
        String meant = closest(typed, names);
        return meant == null ? otherwise : Spelling.didYouMean(meant);
    }

    @Nullable
    String closest(String typed, Collection<String> names) {
        return problems.spelling().closest(typed, names);
    }

    /** Whether this entry's key has the form. */
    boolean checkKey(Form form) {
        boolean matches = form.matches(key());
        if (!matches) {
            problem("This name must be " + form.description() + ".");
        }
        return matches;
    }

    /** Text of the wrong form is never repeated, as it may be a secret put there by mistake. */
    @Nullable
    String text(Form form) {
        if (is(Node.Kind.LIST) || is(Node.Kind.MAPPING)) {
            problem("This must be a single value, not a " + (is(Node.Kind.LIST) ? "list." : "mapping."));
        } else if (is(Node.Kind.NULL) && node.text().isEmpty()) {
            problem("This has no value. Give it one, or remove it.");
        } else if (!form.matches(node.text())) {
            problem("This must be " + form.description() + ".");
        } else {
            return node.text();
        }
        return null;
    }

    /** The parser refuses text by throwing a {@link Refusal}. */
    <T> @Nullable T parsed(Form form, Function<String, T> parser) {
        String text = text(form);
        try {
            return text == null ? null : parser.apply(text);
        } catch (Refusal refusal) {
            problem(refusal.getMessage());
            return null;
        }
    }

    @Nullable
    String oneOf(Collection<String> words) {
        String text = text(Form.TEXT);
        if (text != null && !words.contains(text)) {
            problem(Text.quote(text) + " is not one of " + String.join(", ", words) + "."
                    + suggestion(text, words, ""));
            return null;
        }
        return text;
    }

    <T> @Nullable T choice(Map<String, T> choices) {
        String word = oneOf(choices.keySet());
        return word == null ? null : choices.get(word);
    }

    /** The constants by their spelling in manifests, for {@link #choice}. */
    static <T extends Enum<T>> Map<String, T> choices(T[] constants) {
        Map<String, T> choices = new LinkedHashMap<>();
        for (T constant : constants) {
            choices.put(Labelled.spelling(constant), constant);
        }
        return choices;
    }

    /** The id of something declared. The kind is a word such as "location". */
    @Nullable
    String reference(String kind, Set<String> declared) {
        String id = text(Form.TEXT);
        if (id != null && !declared.contains(id)) {
            problem("There is no " + kind + " " + Text.quote(id) + "."
                    + suggestion(id, declared, " Declare it, or name another."));
            return null;
        }
        return id;
    }

    /** A list's items. One text counts as a list of one. */
    List<Value> items() {
        if (is(Node.Kind.MAPPING)) {
            problem("This must be a list, not a mapping. Start each item with '- '.");
            return List.of();
        }
        return is(Node.Kind.TEXT) ? List.of(this) : children();
    }

    /** A mapping's entries in order, repeated keys included. */
    List<Value> entries() {
        if (is(Node.Kind.TEXT) || is(Node.Kind.LIST)) {
            problem("This must be a mapping of 'key: value' pairs, not "
                    + (is(Node.Kind.LIST) ? "a list." : "text. A colon needs a space after it."));
            return List.of();
        }
        return children();
    }

    /** The entries by key, in order. A key that comes again is a problem. */
    static Map<String, Value> byKey(List<Value> entries) {
        Map<String, Value> byKey = new LinkedHashMap<>();
        for (Value entry : entries) {
            Value first = byKey.putIfAbsent(entry.key(), entry);
            if (first != null) {
                entry.problem(
                        Text.quote(entry.key()) + " is given twice, here and at " + first.place() + ". Keep one.");
            }
        }
        return byKey;
    }

    Fields fields() {
        return new Fields(this, entries());
    }

    private List<Value> children() {
        List<Value> children = new ArrayList<>(node.children().size());
        for (Node child : node.children()) {
            children.add(new Value(problems, file, child, this, children.size()));
        }
        return children;
    }
}
