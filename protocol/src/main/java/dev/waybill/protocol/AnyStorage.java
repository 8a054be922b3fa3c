package dev.waybill.protocol;

/** How an S3 Tables dataset stores a value of type {@code any}. */
public enum AnyStorage implements Labelled {
    JSON_TEXT("json-text"),
    VARIANT("variant");

    private final String label;

    AnyStorage(String label) {
        this.label = label;
    }

    @Override
    public String label() {
        return label;
    }
}
