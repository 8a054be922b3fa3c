package dev.waybill.core.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.protocol.Text;
import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Parses YAML files from the parser's events, as the library's own tree takes many times the memory. */
final class YamlNodes {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final Set<String> PLAIN_TAGS =
            Set.of("!", "tag:yaml.org,2002:str", "tag:yaml.org,2002:map", "tag:yaml.org,2002:seq");

    private static final char NO_BREAK_SPACE = 0xA0;
    private static final String NOT_A_SPACE = "This line has a no-break space, as text copied from a web page may."
            + " Type an ordinary space, or put the value in quotes if it is meant.";
    // About what a value's punctuation and indentation take.
    private static final int NODE_SIZE = 8;

    private record Anchored(Node node, long size) {}

    private final ManifestFile file;
    private final Allowance allowance;
    private final StreamReader reader;
    private final Parser parser;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private final Map<String, String> keys = new HashMap<>();
    private long size;

    private YamlNodes(ManifestFile file, Allowance allowance) {
        // The scanner copies an unfinished token at each refill, so a fixed buffer would make a long one quadratic.
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(1024 + file.content().length / 32)
                .build();
        this.file = file;
        this.allowance = allowance;
        this.reader = new StreamReader(settings, new YamlUnicodeReader(new ByteArrayInputStream(file.content())));
        this.parser = new ParserImpl(settings, reader);
    }

    /** The file's documents, with aliases and merge keys applied. */
    static List<Node> parse(ManifestFile file, Allowance allowance) {
        return new YamlNodes(file, allowance).documents();
    }

    private List<Node> documents() {
        try {
            List<Node> documents = new ArrayList<>();
            while (parser.hasNext()) {
                if (parser.next().getEventId() == Event.ID.DocumentStart) {
                    documents.add(read("", nextLine(), 0));
                }
            }
            return documents;
        } catch (MarkedYamlEngineException malformed) {
            throw explain(malformed);
        } catch (ReaderException unprintable) {
            throw refuse(
                    Math.max(1, lineOf(unprintable.getCodePoint())),
                    String.format("YAML does not allow the character U+%04X.", unprintable.getCodePoint())
                            + " Remove it, and save the file as UTF-8.");
        } catch (YamlEngineException | IllegalArgumentException unreadable) {
            throw unreadable.getCause() instanceof CharacterCodingException
                    ? refuse(Math.max(1, lineOf(0xFFFD)), "This is not UTF-8 text. Save the file as UTF-8.")
                    : refuse(reader.getLine() + 1, "This is not valid YAML.");
        }
    }

    private Node read(String key, int line, int depth) {
        if (depth > Node.DEEPEST) {
            throw refuse(line, Node.TOO_DEEP);
        }
        NodeEvent event = (NodeEvent) parser.next();
        if (event instanceof AliasEvent alias) {
            Node shared = follow(alias, line);
            return new Node(key, line, shared.kind(), shared.text(), shared.children());
        }
        long before = size;
        Node node;
        if (event instanceof ScalarEvent scalar) {
            checkTag(scalar.getTag(), line);
            if (scalar.isPlain() && scalar.getValue().indexOf(NO_BREAK_SPACE) >= 0) {
                throw refuse(line, NOT_A_SPACE);
            }
            boolean isNull = scalar.isPlain() && scalar.getTag().isEmpty() && NULLS.contains(scalar.getValue());
            node = Node.scalar(key, line, isNull ? Node.Kind.NULL : Node.Kind.TEXT, scalar.getValue());
        } else {
            checkTag(((CollectionStartEvent) event).getTag(), line);
            node = event.getEventId() == Event.ID.MappingStart
                    ? Node.collection(key, line, Node.Kind.MAPPING, entries(depth + 1))
                    : Node.collection(key, line, Node.Kind.LIST, items(depth + 1));
            parser.next();
        }
        size += NODE_SIZE + node.text().length();
        if (event.getAnchor().isPresent()) {
            anchors.put(event.getAnchor().get().getValue(), new Anchored(node, size - before));
        }
        return node;
    }

    private Node follow(AliasEvent alias, int line) {
        Anchored anchored = anchors.get(alias.getAlias().getValue());
        if (anchored == null) {
            throw refuse(
                    line, "This alias names no anchor that ends before it. Put text that starts with * in quotes.");
        }
        size += anchored.size();
        if (!allowance.take(anchored.size())) {
            throw refuse(line, "Written out, the aliases would add more than 64 MiB. Use fewer of them.");
        }
        return anchored.node();
    }

    private List<Node> items(int depth) {
        List<Node> items = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            items.add(read("", nextLine(), depth));
        }
        return items;
    }

    private List<Node> entries(int depth) {
        List<Node> entries = new ArrayList<>();
        BitSet merges = new BitSet(0);
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            // In quotes, it is a key like any other.
            if (parser.peekEvent() instanceof ScalarEvent scalar
                    && scalar.isPlain()
                    && scalar.getValue().equals("<<")) {
                merges.set(entries.size());
            }
            Node key = read("", nextLine(), depth);
            if (key.kind() == Node.Kind.LIST || key.kind() == Node.Kind.MAPPING) {
                throw refuse(key.line(), "A key must be text. If this is a template, fill it in first.");
            }
            String known = keys.putIfAbsent(key.text(), key.text());
            entries.add(read(known == null ? key.text() : known, key.line(), depth));
        }
        return merges.isEmpty() ? entries : merged(entries, merges);
    }

    /** A mapping's own keys win over merged ones, and an earlier merge over a later one. */
    private List<Node> merged(List<Node> entries, BitSet merges) {
        Set<String> taken = new HashSet<>();
        for (int at = merges.nextClearBit(0); at < entries.size(); at = merges.nextClearBit(at + 1)) {
            taken.add(entries.get(at).key());
        }
        List<Node> merged = new ArrayList<>();
        for (int at = 0; at < entries.size(); at++) {
            Node entry = entries.get(at);
            if (!merges.get(at)) {
                merged.add(entry);
                continue;
            }
            for (Node source : entry.kind() == Node.Kind.LIST ? entry.children() : List.of(entry)) {
                if (source.kind() != Node.Kind.MAPPING) {
                    throw refuse(entry.line(), "'<<' merges mappings, as in '<<: *defaults'.");
                }
                source.children().stream()
                        .filter(child -> !taken.contains(child.key()))
                        .forEach(merged::add);
                source.children().forEach(child -> taken.add(child.key()));
            }
        }
        return merged;
    }

    private void checkTag(Optional<String> tag, int line) {
        if (tag.isPresent() && !PLAIN_TAGS.contains(tag.get())) {
            throw refuse(line, "A manifest has no use for YAML tags. Put text that starts with ! in quotes.");
        }
    }

    private int nextLine() {
        return lineOf(parser.peekEvent().getStartMark());
    }

    private int lineOf(Optional<Mark> mark) {
        return 1 + (mark.isPresent() ? mark.get().getLine() : reader.getLine());
    }

    /** Where a character first stands, or 0. The reader works ahead, and cannot tell the line of one that it refuses. */
    private int lineOf(int codePoint) {
        String text = new String(file.content(), UTF_8);
        return (int) text.substring(0, text.indexOf(codePoint) + 1).lines().count();
    }

    /** The exception's own message quotes the line, which may hold a secret put there by mistake. */
    private ManifestException explain(MarkedYamlEngineException malformed) {
        String context = requireNonNullElse(malformed.getContext(), "");
        int line = lineOf(malformed.getProblemMark());
        if (context.endsWith("an alias")) {
            return refuse(line, "A bare * starts a YAML alias. Put it in quotes: \"*\".");
        }
        if (malformed.getProblem().contains("(TAB)")) {
            return refuse(line, "YAML is indented with spaces, and this line has a tab. Replace it.");
        }
        // One that stands for a space is noticed on its own line or the next.
        int odd = lineOf(NO_BREAK_SPACE);
        if (odd > 0 && (odd == line || odd == line - 1)) {
            return refuse(odd, NOT_A_SPACE);
        }
        String start = malformed.getContextMark().isEmpty()
                ? ""
                : ", " + context + " that starts on line " + lineOf(malformed.getContextMark());
        return refuse(line, "This is not valid YAML: " + Text.quote(malformed.getProblem()) + start + ".");
    }

    private ManifestException refuse(int line, String message) {
        return new ManifestException(file.name(), line, message);
    }
}
