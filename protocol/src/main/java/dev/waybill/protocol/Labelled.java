package dev.waybill.protocol;

/** Something that is not written as its Java name. */
public interface Labelled {
    /** The spelling in manifests and answers. */
    String label();

    /** How any constant is written: as its label if it has one, and otherwise as its name. */
    static String spelling(Enum<?> constant) {
        return constant instanceof Labelled labelled ? labelled.label() : constant.name();
    }
}
