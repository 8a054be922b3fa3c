package dev.waybill.protocol;

/** A constant that is not written as its Java name. */
public interface Labelled {
    /** The spelling in manifests and answers. */
    String label();
}
