package dev.waybill.core.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.core.registry.Registry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.Blake3;

/** Reads manifests. Each method throws a {@link ManifestException} if the manifest cannot be read or is wrong. */
public final class Manifests {
    /** The most bytes that a manifest's files may hold together. */
    public static final int LARGEST = 64 << 20;

    private Manifests() {}

    /** Reads a YAML or JSON file, or a folder of them. */
    public static Registry read(Path path) {
        return read(files(path));
    }

    /** Reads YAML text. */
    public static Registry parse(String text) {
        return read(List.of(new ManifestFile("manifest.yaml", text.getBytes(UTF_8))));
    }

    /** Reads files that are merged by top-level key. There must be at least one. */
    public static Registry read(List<ManifestFile> files) {
        long size = 0;
        for (ManifestFile file : files) {
            size += file.content().length;
            if (size > LARGEST) {
                throw tooLarge(file.name());
            }
        }
        try {
            return new ManifestReader(files).registry(revision(files));
        } catch (OutOfMemoryError exhausted) {
            throw noRoom(files.get(0).name());
        }
    }

    /** The file at a path, or the manifest files directly inside a folder, in order of name. */
    public static List<ManifestFile> files(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(load(path, path, LARGEST));
        }
        List<ManifestFile> files = new ArrayList<>();
        int room = LARGEST;
        for (Path entry : list(path)) {
            ManifestFile file = load(entry, path.resolve(entry.getFileName()), room);
            room -= file.content().length;
            files.add(file);
        }
        if (files.isEmpty()) {
            throw new ManifestException(path.toString(), 0, "This folder holds no .yaml, .yml or .json file.");
        }
        return files;
    }

    /** Where {@link #files} would read. */
    public static List<Path> paths(Path path) {
        return Files.isDirectory(path) ? list(path) : List.of(path);
    }

    private static List<Path> list(Path folder) {
        // Kubernetes swaps this link to update a mounted volume. Following it once never mixes two revisions.
        Path snapshot = folder.resolve("..data");
        try (Stream<Path> entries = Files.list(Files.isDirectory(snapshot) ? snapshot.toRealPath() : folder)) {
            return entries.filter(
                            entry -> ManifestFile.belongs(entry.getFileName().toString()))
                    .sorted()
                    .toList();
        } catch (IOException failure) {
            throw unreadable(folder, failure);
        }
    }

    private static ManifestFile load(Path file, Path shownAs, int room) {
        // A pipe has no size, so the limit is applied to what arrives as well.
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = Files.size(file) > room ? null : in.readNBytes(room + 1);
            if (content == null || content.length > room) {
                throw tooLarge(shownAs.toString());
            }
            return new ManifestFile(shownAs.toString(), content);
        } catch (IOException failure) {
            throw unreadable(shownAs, failure);
        } catch (OutOfMemoryError exhausted) {
            throw noRoom(shownAs.toString());
        }
    }

    /** All that was read is garbage by now, so a server can go on with its last revision. */
    private static ManifestException noRoom(String file) {
        return new ManifestException(
                file,
                0,
                "The manifest does not fit in Java's heap of "
                        + (Runtime.getRuntime().maxMemory() >> 20)
                        + " MiB. Allow more with -Xmx, which the waybill command takes in WAYBILL_JAVA_OPTS.");
    }

    public static ManifestException tooLarge(String file) {
        return new ManifestException(file, 0, "The manifest is larger than 64 MiB. Split it between environments.");
    }

    private static ManifestException unreadable(Path path, IOException failure) {
        String cause = failure instanceof NoSuchFileException
                ? "There is no such file or folder."
                : failure instanceof AccessDeniedException
                        ? "Permission to read this is denied."
                        : "This cannot be read: " + failure.getMessage();
        return new ManifestException(path.toString(), 0, cause);
    }

    /**
     * Names play no part, so every server that has the same content reports the same revision. The JDK's own digests
     * would first set up its security providers, which takes longer than checking a small manifest.
     */
    private static String revision(List<ManifestFile> files) {
        Blake3 digest = Blake3.initHash();
        for (ManifestFile file : files) {
            digest.update(ByteBuffer.allocate(4).putInt(file.content().length).array());
            digest.update(file.content());
        }
        return HexFormat.of().formatHex(digest.doFinalize(6));
    }
}
