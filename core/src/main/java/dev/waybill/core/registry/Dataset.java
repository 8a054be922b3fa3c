package dev.waybill.core.registry;

import dev.waybill.protocol.AnyStorage;
import dev.waybill.protocol.Arn;
import dev.waybill.protocol.DeleteMode;
import dev.waybill.protocol.Labelled;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job names.
 *
 * @param namespace the physical name of the database schema or Iceberg namespace
 * @param schemas by name, in declared order
 * @param tables present exactly when the location is an S3 Tables bucket
 * @param storage present exactly when the location is an object store
 */
public record Dataset(
        String id,
        @Nullable String alias,
        Location location,
        String namespace,
        Naming naming,
        Map<String, Schema> schemas,
        List<Arn> directReadPrincipals,
        List<Arn> directWritePrincipals,
        @Nullable TableSettings tables,
        @Nullable Storage storage) {
    public record TableSettings(DeleteMode deleteMode, AnyStorage anyStorage) {}

    public record Storage(Format format, StoragePath root) {}

    public enum Format implements Labelled {
        FILES,
        ICEBERG;

        @Override
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The physical names of one of this dataset's schemas. */
    public Schema.Layout layout(Schema schema) {
        return schema.layout(naming, tables == null ? null : tables.anyStorage());
    }
}
