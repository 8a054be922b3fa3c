package dev.waybill.core.registry;

import dev.waybill.protocol.Labelled;
import java.util.Locale;

/** How a dataset turns logical names into physical ones. */
public enum Naming implements Labelled {
    SNAKE_CASE("snake_case"),
    UPPER_SNAKE("UPPER_SNAKE"),
    AS_IS("as-is");

    private final String label;

    Naming(String label) {
        this.label = label;
    }

    @Override
    public String label() {
        return label;
    }

    public String apply(String logical) {
        return this == AS_IS ? logical : inCase(joinWords(logical));
    }

    /** A physical name with one of Waybill's own words after it, such as {@code id} or {@code history}. */
    public String withSuffix(String physical, String word) {
        return physical + "_" + inCase(word);
    }

    private String inCase(String text) {
        return this == UPPER_SNAKE ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT);
    }

    private static String joinWords(String name) {
        int[] points = codePoints(name);
        StringBuilder joined = new StringBuilder();
        int at = 0;
        for (; at < points.length && points[at] == '_'; at++) {
            joined.append('_');
        }
        int start = joined.length();
        for (; at < points.length; at++) {
            if (!isSeparator(points[at])) {
                if (joined.length() > start && startsWord(points, at)) {
                    joined.append('_');
                }
                joined.appendCodePoint(points[at]);
            }
        }
        return joined.toString();
    }

    /** Without a stream, which a cold start would load for this alone. */
    private static int[] codePoints(String name) {
        int[] points = new int[name.codePointCount(0, name.length())];
        for (int index = 0, at = 0; index < points.length; index++) {
            points[index] = name.codePointAt(at);
            at += Character.charCount(points[index]);
        }
        return points;
    }

    private static boolean startsWord(int[] points, int at) {
        if (isSeparator(points[at - 1])) {
            return true;
        }
        if (!Character.isUpperCase(points[at])) {
            return false;
        }
        int before = neighbour(points, at, -1);
        boolean endsRunOfCapitals = Character.isUpperCase(before) && Character.isLowerCase(neighbour(points, at, 1));
        return Character.isLowerCase(before) || Character.isDigit(before) || endsRunOfCapitals;
    }

    /** The next character that way, or 0. An accent that was saved apart from its letter does not count. */
    private static int neighbour(int[] points, int at, int step) {
        int next = at + step;
        while (next >= 0 && next < points.length && Character.getType(points[next]) == Character.NON_SPACING_MARK) {
            next += step;
        }
        return next >= 0 && next < points.length ? points[next] : 0;
    }

    private static boolean isSeparator(int point) {
        return "_-. ".indexOf(point) >= 0;
    }
}
