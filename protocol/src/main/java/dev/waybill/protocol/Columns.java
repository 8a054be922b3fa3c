package dev.waybill.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A schema's members as stored. Many answers share one instance, so it keeps its own JSON. */
public final class Columns {
    /** The member that marks a deleted object. Ordinary reads leave such rows out. */
    public static final String TOMBSTONE = "__deleted";

    private final Map<String, Member> members;
    private final Map<String, String> propertyColumn;
    private volatile @Nullable SerializableString json;

    public Columns(Map<String, Member> members) {
        this.members = Collections.unmodifiableMap(new LinkedHashMap<>(members));
        Map<String, String> paths = new LinkedHashMap<>();
        collect("", members, paths);
        this.propertyColumn = Collections.unmodifiableMap(paths);
    }

    private static void collect(String prefix, Map<String, Member> members, Map<String, String> paths) {
        for (Map.Entry<String, Member> entry : members.entrySet()) {
            String name = entry.getKey();
            Member member = entry.getValue();
            if (member instanceof Member.Column column) {
                paths.put(prefix + name, column.column());
            } else if (member instanceof Member.Ref ref) {
                paths.put(prefix + name, ref.column());
            } else if (member instanceof Member.Group group) {
                collect(prefix + name + ".", group.members(), paths);
            }
        }
    }

    /** By logical name, in declared order. */
    public Map<String, Member> members() {
        return members;
    }

    /** Each dotted property path and its column, in declared order. */
    public Map<String, String> propertyColumn() {
        return propertyColumn;
    }

    /** The two fields as they follow the others in a schema's JSON object. */
    SerializableString jsonFields() {
        SerializableString known = json;
        if (known == null) {
            String object = new String(Json.write(out -> ResolutionWriter.writeColumns(out, this)), UTF_8);
            known = new SerializedString("," + object.substring(1, object.length() - 1));
            json = known;
        }
        return known;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Columns that && members.equals(that.members);
    }

    @Override
    public int hashCode() {
        return members.hashCode();
    }

    @Override
    public String toString() {
        return members.toString();
    }
}
