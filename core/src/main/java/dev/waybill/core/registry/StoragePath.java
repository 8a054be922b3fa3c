package dev.waybill.core.registry;

import dev.waybill.protocol.Refusal;
import dev.waybill.protocol.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A folder in an object store. This is the only place where locations are parsed, compared or joined, and it compares
 * whole segments, so {@code orders} never covers {@code orders_old}.
 *
 * <p>No instance holds a segment that climbs or that a cloud's policy language could read as a pattern.
 *
 * @param authority the bucket, or on Azure {@code container@host}
 */
public record StoragePath(Scheme scheme, String authority, List<String> segments) implements Comparable<StoragePath> {
    private static final int LONGEST = 1024;

    public enum Scheme {
        S3("s3", "[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]"),
        GCS("gs", "[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]"),
        AZURE("abfss", "[a-z0-9][a-z0-9-]{1,61}[a-z0-9]@[a-z0-9]{3,24}\\.[a-z0-9.-]+");

        private final String label;
        private final Pattern authority;

        Scheme(String label, String authority) {
            this.label = label;
            this.authority = Pattern.compile(authority);
        }
    }

    public StoragePath {
        segments = List.copyOf(segments);
        int length = 0;
        for (String segment : segments) {
            check(segment);
            length += segment.length() + 1;
        }
        if (length > LONGEST) {
            throw Refusal.invalid("A location is longer than " + LONGEST + " characters. Use a shorter path.");
        }
    }

    public static boolean isAbsolute(String text) {
        return text.contains("://");
    }

    /** Parses {@code s3://} (also {@code s3a://}), {@code gs://} or {@code abfss://}. The text is not URL-decoded. */
    public static StoragePath parse(String text) {
        int mark = text.indexOf("://");
        Scheme scheme = switch (text.substring(0, Math.max(mark, 0))) {
            case "s3", "s3a" -> Scheme.S3;
            case "gs" -> Scheme.GCS;
            case "abfss" -> Scheme.AZURE;
            default -> throw Refusal.invalid("A location must start with s3://, gs:// or abfss://.");
        };
        int slash = text.indexOf('/', mark + 3);
        String authority = text.substring(mark + 3, slash < 0 ? text.length() : slash);
        if (!scheme.authority.matcher(authority).matches()) {
            throw Refusal.invalid(
                    scheme == Scheme.AZURE
                            ? "An Azure location must start abfss://<container>@<account>.dfs.core.windows.net/."
                            : "A location must start with a bucket's name, in lower case, as in " + scheme.label
                                    + "://my-bucket/.");
        }
        return new StoragePath(scheme, authority, segmentsOf(slash < 0 ? "" : text.substring(slash + 1)));
    }

    /** Splits and checks a relative path. The closing slash is optional, and the empty path has no segment. */
    public static List<String> segmentsOf(String relative) {
        if (relative.isEmpty()) {
            return List.of();
        }
        String open = relative.endsWith("/") ? relative.substring(0, relative.length() - 1) : relative;
        List<String> segments = List.of(open.split("/", -1));
        for (String segment : segments) {
            check(segment);
        }
        return segments;
    }

    private static void check(String segment) {
        if (segment.isEmpty()) {
            throw Refusal.invalid("A path has an empty part. Remove the leading or doubled slash.");
        }
        if (segment.equals(".") || segment.equals("..")) {
            throw Refusal.invalid("A path may not hold '.' or '..'. Name the folder itself.");
        }
        if (segment.contains("${") || holdsUnsafe(segment)) {
            // What follows a question mark may be the signature of a URL.
            throw Refusal.invalid("The folder name " + Text.quote(segment.replaceFirst("(?s)\\?.+", "?..."))
                    + " could act as a pattern. Leave out *, ?, ${, slashes, backslashes and control characters.");
        }
    }

    private static boolean holdsUnsafe(String segment) {
        for (int at = 0; at < segment.length(); ) {
            int point = segment.codePointAt(at);
            if (point == '*'
                    || point == '?'
                    || point == '\\'
                    || point == '/'
                    || Character.isISOControl(point)
                    || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
                return true;
            }
            at += Character.charCount(point);
        }
        return false;
    }

    /** An absolute location, or one relative to this folder. An absolute one may lie anywhere. */
    public StoragePath resolve(String location) {
        return isAbsolute(location) ? parse(location) : resolve(segmentsOf(location));
    }

    public StoragePath resolve(List<String> relative) {
        List<String> joined = new ArrayList<>(segments);
        joined.addAll(relative);
        return new StoragePath(scheme, authority, joined);
    }

    /** Whether the other folder is this one or lies inside it. */
    public boolean contains(StoragePath other) {
        return scheme == other.scheme && authority.equals(other.authority) && startsWith(other.segments, segments);
    }

    public boolean overlaps(StoragePath other) {
        return contains(other) || other.contains(this);
    }

    /** The way from this folder down to the other, or null if the other lies outside it. */
    public @Nullable List<String> pathTo(StoragePath other) {
        return contains(other) ? other.segments.subList(segments.size(), other.segments.size()) : null;
    }

    public static boolean startsWith(List<String> path, List<String> folder) {
        return path.size() >= folder.size() && path.subList(0, folder.size()).equals(folder);
    }

    /** The URI of the deepest folder that holds both, or the scheme alone if they share no bucket. */
    public String commonPrefix(StoragePath other) {
        if (scheme != other.scheme || !authority.equals(other.authority)) {
            return scheme.label + "://";
        }
        return new StoragePath(scheme, authority, segments.subList(0, sharedSegments(other))).toString();
    }

    private int sharedSegments(StoragePath other) {
        int most = Math.min(segments.size(), other.segments.size());
        int shared = 0;
        while (shared < most && segments.get(shared).equals(other.segments.get(shared))) {
            shared++;
        }
        return shared;
    }

    /** The bucket, or on Azure the container. */
    public String bucket() {
        return scheme == Scheme.AZURE ? authority.substring(0, authority.indexOf('@')) : authority;
    }

    /** On Azure, the storage account's host. */
    public String host() {
        return authority.substring(authority.indexOf('@') + 1);
    }

    /** What every key in the folder starts with: it ends in a slash, or is empty for a whole bucket. */
    public String keyPrefix() {
        return segments.isEmpty() ? "" : String.join("/", segments) + "/";
    }

    /** The URI without its closing slash, as Iceberg writes the location of a table or a file. */
    public String bare() {
        return scheme.label + "://" + authority + (segments.isEmpty() ? "" : "/" + String.join("/", segments));
    }

    /** Sorts a folder directly before everything inside it. */
    @Override
    public int compareTo(StoragePath other) {
        int order = scheme == other.scheme ? authority.compareTo(other.authority) : scheme.compareTo(other.scheme);
        if (order != 0) {
            return order;
        }
        int shared = sharedSegments(other);
        return shared == segments.size() || shared == other.segments.size()
                ? Integer.compare(segments.size(), other.segments.size())
                : segments.get(shared).compareTo(other.segments.get(shared));
    }

    /** The URI, with its closing slash. */
    @Override
    public String toString() {
        return scheme.label + "://" + authority + "/" + keyPrefix();
    }
}
