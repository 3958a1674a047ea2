import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Asks the JVM to resolve references on its own class path. It prints each line of the given file
 * ("class NAME" or "member OWNER NAME DESCRIPTOR") that fails, after "confirmed", and each missing
 * member that the constant pool of a loadable class names, after "found" and that class.
 */
public final class Resolver {
    private static final ClassLoader LOADER = ClassLoader.getSystemClassLoader();
    private static final ClassLoader TYPES = new Placeholders();
    private static final Map<String, Boolean> LACKS = new HashMap<>();
    private static MethodHandles.Lookup lookup;

    /** An instruction resolves a member without loading the types in its descriptor, but a MethodType needs them. */
    private static final class Placeholders extends ClassLoader {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (DataOutputStream out = new DataOutputStream(bytes)) {
                out.writeLong(0xCAFEBABE_0000_0034L);
                out.writeShort(5);
                int index = 1;
                for (String type : new String[] {name.replace('.', '/'), "java/lang/Object"}) {
                    out.writeByte(1);
                    out.writeUTF(type);
                    out.writeByte(7);
                    out.writeShort(index);
                    index += 2;
                }
                // Public, this class, its superclass, and no interfaces, fields, methods or attributes.
                for (int value : new int[] {1, 2, 4, 0, 0, 0, 0}) {
                    out.writeShort(value);
                }
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
            return defineClass(name, bytes.toByteArray(), 0, bytes.size());
        }
    }

    private Resolver() { }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        Field trusted = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        trusted.setAccessible(true);
        lookup = (MethodHandles.Lookup) trusted.get(null);
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            String[] words = line.split(" ");
            if (words[0].equals("class") ? isMissing(words[1]) : lacks(words[1], words[2], words[3])) {
                System.out.println("confirmed " + line);
            }
        }
        for (String jar : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (jar.endsWith(".jar")) {
                scan(jar);
            }
        }
    }

    private static boolean isMissing(String name) {
        try {
            Class.forName(name, false, LOADER);
            return false;
        } catch (ClassNotFoundException e) {
            return true;
        } catch (LinkageError e) {
            return false;
        }
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, LOADER);
        } catch (ClassNotFoundException | LinkageError | SecurityException e) {
            return null;
        }
    }

    private static boolean lacks(String ownerName, String name, String descriptor) {
        Class<?> owner = load(ownerName);
        if (owner == null || owner.isArray() || ownerName.startsWith("java.lang.invoke.")) {
            return false;
        }
        try {
            if (name.equals("<init>")) {
                lookup.findConstructor(owner, MethodType.fromMethodDescriptorString(descriptor, TYPES));
            } else if (descriptor.startsWith("(")) {
                lookup.findStatic(owner, name, MethodType.fromMethodDescriptorString(descriptor, TYPES));
            } else {
                lookup.findGetter(owner, name, MethodType.fromMethodDescriptorString("()" + descriptor, TYPES).returnType());
            }
            return false;
        } catch (NoSuchMethodException | NoSuchFieldException e) {
            return true;
        } catch (IllegalAccessException | LinkageError | TypeNotPresentException e) {
            // A member of the other sort, static or not, exists all the same.
            return false;
        }
    }

    private static void scan(String jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String file = entry.getName();
                if (!file.endsWith(".class") || file.startsWith("META-INF/")) {
                    continue;
                }
                Class<?> loaded = load(file.substring(0, file.length() - ".class".length()).replace('/', '.'));
                if (loaded != null && loaded.getClassLoader() == LOADER && isFrom(loaded, jar)) {
                    try (InputStream bytes = LOADER.getResourceAsStream(file)) {
                        scanPool(loaded.getName(), new DataInputStream(new BufferedInputStream(bytes)));
                    }
                }
            }
        }
    }

    private static boolean isFrom(Class<?> loaded, String jar) {
        return loaded.getProtectionDomain().getCodeSource().getLocation().getPath().endsWith("/" + new File(jar).getName());
    }

    private static void scanPool(String from, DataInputStream in) throws IOException {
        in.readLong();
        int count = in.readUnsignedShort();
        int[] tags = new int[count];
        int[] first = new int[count];
        int[] second = new int[count];
        String[] texts = new String[count];
        for (int i = 1; i < count; i++) {
            tags[i] = in.readUnsignedByte();
            switch (tags[i]) {
                case 1 -> texts[i] = in.readUTF();
                case 7, 8, 16, 19, 20 -> first[i] = in.readUnsignedShort();
                case 15 -> in.skipNBytes(3);
                case 5, 6 -> {
                    in.skipNBytes(8);
                    i++;
                }
                default -> {
                    first[i] = in.readUnsignedShort();
                    second[i] = in.readUnsignedShort();
                }
            }
        }
        for (int i = 1; i < count; i++) {
            if (tags[i] >= 9 && tags[i] <= 11) {
                String owner = texts[first[first[i]]].replace('/', '.');
                String name = texts[first[second[i]]];
                String descriptor = texts[second[second[i]]];
                String line = "member " + owner + " " + name + " " + descriptor;
                if (LACKS.computeIfAbsent(line, key -> lacks(owner, name, descriptor))) {
                    System.out.println("found " + from + " " + line);
                }
            }
        }
    }
}
