package dev.waybill.discovery;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.core.manifest.ManifestException;
import dev.waybill.core.manifest.ManifestFile;
import dev.waybill.core.manifest.Manifests;
import dev.waybill.core.registry.Registry;
import dev.waybill.protocol.Refusal;
import dev.waybill.protocol.Text;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** A manifest on S3: one object, or the manifest files directly in a folder. */
public final class S3Manifest {
    private static final String URI_FORM = "s3://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])(?:/(.*))?";
    private static final int MOST_PAGES = 20;

    private final Aws aws;
    private final String uri;
    private final String bucket;
    private final String key;
    private volatile String region = Aws.homeRegion();

    private record Stored(String key, String etag, long size) {}

    public S3Manifest(String uri) {
        this(new Aws(), uri);
    }

    S3Manifest(Aws aws, String uri) {
        Matcher parts = Pattern.compile(URI_FORM).matcher(uri);
        if (!parts.matches()) {
            throw new ManifestException(uri, 0, "Write s3://<bucket>/<object> or s3://<bucket>/<folder>/.");
        }
        this.aws = aws;
        this.uri = uri;
        this.bucket = parts.group(1);
        this.key = requireNonNullElse(parts.group(2), "");
    }

    /** Whether a manifest's place is on S3 rather than on disk. */
    public static boolean isOnS3(String place) {
        return place.startsWith("s3://");
    }

    /** Changes whenever the manifest does, and downloads none of it. */
    public String fingerprint() {
        return objects().toString();
    }

    /** Throws a {@link ManifestException} if the manifest is wrong, and a {@link Refusal} if S3 fails. */
    public Registry load() {
        List<Stored> objects = objects();
        if (objects.stream().mapToLong(Stored::size).sum() > Manifests.LARGEST) {
            throw Manifests.tooLarge(uri);
        }
        List<CompletableFuture<ManifestFile>> downloads = objects.stream()
                .map(object -> Aws.inBackground(() -> download(object.key())))
                .toList();
        List<ManifestFile> files = downloads.stream().map(Refusal::await).toList();
        if (objects.size() > 1 && !objects.equals(objects())) {
            throw Refusal.unavailable(Text.quote(uri) + " changed while it was being read. Try again shortly.");
        }
        return Manifests.read(files);
    }

    private ManifestFile download(String object) {
        return new ManifestFile("s3://" + bucket + "/" + object, found(send("s3:GetObject", "GET", object, "")));
    }

    private List<Stored> objects() {
        if (key.isEmpty() || key.endsWith("/")) {
            return list(key);
        }
        Reply head = send("s3:GetObject", "HEAD", key, "");
        // A folder is often typed without its closing slash. Those who may read only inside it are told 403.
        if (!isManifestFile(key) && (head.status() == 404 || head.status() == 403)) {
            return list(key + "/");
        }
        found(head);
        return List.of(new Stored(
                key,
                requireNonNullElse(head.headers().get("ETag"), ""),
                Long.parseLong(requireNonNullElse(head.headers().get("Content-Length"), "0"))));
    }

    private List<Stored> list(String folder) {
        String query = "?list-type=2&delimiter=%2F&prefix=" + Text.urlEncode(folder);
        List<Stored> objects = new ArrayList<>();
        String next = "";
        for (int pages = 0; pages < MOST_PAGES; pages++) {
            Xml page = Xml.parse(found(send("s3:ListBucket", "GET", "", query + next)));
            for (Xml object : page.all("Contents")) {
                if (isManifestFile(object.text("Key"))) {
                    objects.add(
                            new Stored(object.text("Key"), object.text("ETag"), Long.parseLong(object.text("Size"))));
                }
            }
            if (page.is("IsTruncated", "false")) {
                if (objects.isEmpty()) {
                    throw new ManifestException(
                            uri, 0, "This is no object, nor a folder with a .yaml, .yml or .json file.");
                }
                objects.sort(Comparator.comparing(Stored::key));
                return objects;
            }
            next = "&continuation-token=" + Text.urlEncode(page.text("NextContinuationToken"));
        }
        throw new ManifestException(uri, 0, "This folder holds over 20,000 objects. Give the manifest its own.");
    }

    private static boolean isManifestFile(String object) {
        return ManifestFile.belongs(object.substring(object.lastIndexOf('/') + 1));
    }

    private byte[] found(Reply reply) {
        if (reply.status() == 404) {
            throw new ManifestException(uri, 0, "There is no such bucket or object.");
        }
        return reply.success();
    }

    /** A URI does not say where its bucket is, but S3's refusal does. */
    private Reply send(String permission, String method, String object, String query) {
        Reply reply = aws.send(call(permission, method, object, query));
        String actual = reply.headers().get("x-amz-bucket-region");
        if (reply.status() == 200
                || actual == null
                || actual.equals(reply.call().region())
                || !actual.matches("[a-z0-9-]+")) {
            return reply;
        }
        region = actual;
        return aws.send(call(permission, method, object, query));
    }

    private Aws.Call call(String permission, String method, String object, String query) {
        String where = region;
        URI service = aws.endpoint("s3", where);
        // Other stores want the bucket in the path, and so does a dotted name, which S3's certificate does not cover.
        String base = aws.endpointOverride("s3").isPresent() || bucket.contains(".")
                ? service.toString().replaceFirst("/$", "") + "/" + bucket
                : "https://" + bucket + "." + service.getHost();
        URI target = URI.create(base + "/" + SdkHttpUtils.urlEncodeIgnoreSlashes(object) + query);
        return new Aws.Call(permission, where, method, target, Map.of(), new byte[0]);
    }
}
