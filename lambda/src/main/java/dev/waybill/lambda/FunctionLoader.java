package dev.waybill.lambda;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Takes the classes that every start needs straight from the zip's {@code waybill.jar}, and leaves the rest to Lambda's
 * loader. That one asks two parents and builds a URL for each class, which would add a tenth to a cold start.
 *
 * <p>This and the two handlers lie outside the jar, so they can refer to nothing in it.
 */
final class FunctionLoader extends URLClassLoader {
    static {
        // So that HeadStart and the main thread do not wait for each other.
        registerAsParallelCapable();
    }

    private final ZipFile jar;

    private FunctionLoader(File jar) throws IOException {
        // The superclass finds resources.
        super(new URL[] {jar.toURI().toURL()}, FunctionLoader.class.getClassLoader());
        this.jar = new ZipFile(jar);
    }

    static RequestStreamHandler start(String function) {
        try {
            URL root =
                    FunctionLoader.class.getProtectionDomain().getCodeSource().getLocation();
            Constructor<?> constructor = new FunctionLoader(new File(new File(root.toURI()), "waybill.jar"))
                    .loadClass(function)
                    .getDeclaredConstructor();
            constructor.setAccessible(true);
            return (RequestStreamHandler) constructor.newInstance();
        } catch (IOException | URISyntaxException | ReflectiveOperationException failure) {
            throw new IllegalStateException("The function cannot start. Deploy all of waybill-lambda.zip.", failure);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("java.")) {
            return getPlatformClassLoader().loadClass(name);
        }
        ZipEntry entry = jar.getEntry(name.replace('.', '/') + ".class");
        if (entry == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            try (InputStream in = jar.getInputStream(entry)) {
                byte[] code = new byte[(int) entry.getSize()];
                return defineClass(name, code, 0, in.readNBytes(code, 0, code.length));
            } catch (IOException failure) {
                throw new ClassNotFoundException(name, failure);
            }
        }
    }
}
