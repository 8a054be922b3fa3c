package dev.waybill.core.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.registry.IdentityProvider;
import dev.waybill.core.registry.Principal;
import dev.waybill.protocol.Arn;
import dev.waybill.protocol.Text;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads principals and identity providers. No proof of identity may lead to two of them. */
final class IdentityReader {
    private final Map<List<String>, String> owners = new HashMap<>();

    private IdentityReader() {}

    static Section<IdentityProvider> providers(Map<String, Value> entries) {
        return Section.of(entries, Form.ID, new IdentityReader()::provider);
    }

    static Section<Principal> principals(Map<String, Value> entries, Set<String> providers) {
        IdentityReader reader = new IdentityReader();
        return Section.of(entries, Form.PRINCIPAL, entry -> reader.principal(entry, providers));
    }

    private IdentityProvider provider(Value entry) {
        try (Fields fields = entry.fields()) {
            String issuer = fields.requiredText("issuer", Form.TEXT);
            String audience = fields.requiredText("audience", Form.TEXT);
            URI jwksUrl = fields.parsed("jwksUrl", Form.TEXT, WebUrls::trusted);
            if (fields.optional("jwksUrl") == null) {
                // The keys are then discovered at the issuer's URL.
                fields.parsed("issuer", Form.TEXT, WebUrls::trusted);
            }
            claim(entry, fields.at("issuer"), "issuer and audience", issuer, audience);
            return new IdentityProvider(entry.key(), issuer, audience, jwksUrl, fields.text("groupsClaim", Form.TEXT));
        }
    }

    private Principal principal(Value entry, Set<String> providers) {
        try (Fields fields = entry.fields()) {
            String hash = fields.parsed("apiKeySha256", Form.SHA_256, text -> text.toLowerCase(Locale.ROOT));
            if (hash != null) {
                claim(entry, fields.at("apiKeySha256"), "API key", hash);
            }
            Arn role = fields.arn("awsRoleArn", Form.ROLE_ARN);
            if (role != null) {
                // STS names a role without its path, and an account has one role of a name, whatever its case.
                String name = role.resource().substring(role.resource().lastIndexOf('/') + 1);
                claim(
                        entry,
                        fields.at("awsRoleArn"),
                        "role",
                        role.partition(),
                        role.account(),
                        name.toLowerCase(Locale.ROOT));
            }
            Value oidc = fields.optional("oidc");
            return new Principal(
                    entry.key(),
                    hash,
                    oidc == null ? null : oidc(entry, oidc, providers),
                    role,
                    fields.texts("groups"));
        }
    }

    private Principal.Oidc oidc(Value principal, Value value, Set<String> providers) {
        try (Fields fields = value.fields()) {
            String provider = requireNonNullElse(
                    fields.reference(fields.required("provider"), "identity provider", providers), "");
            String subject = fields.requiredText("subject", Form.TEXT);
            claim(principal, value, "provider and subject", provider, subject);
            return new Principal.Oidc(provider, subject);
        }
    }

    /** The proof is a word for its kind, then its parts. A part that could not be read is empty. */
    private void claim(Value entry, Value at, String... proof) {
        List<String> parts = List.of(proof);
        String owner = parts.contains("") ? null : owners.putIfAbsent(parts, entry.key());
        if (owner != null) {
            at.problem(Text.quote(owner) + " has the same " + proof[0] + ". Each must be unique.");
        }
    }
}
