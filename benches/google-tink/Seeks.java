import com.google.crypto.tink.subtle.AesGcmHkdfStreaming;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;

/**
 * What ../seeks.rs does, for a file that main.go wrote. Tink's Go package can't seek, and its Java
 * package can.
 */
class Seeks {
    public static void main(String[] args) throws Exception {
        byte[] key = Files.readAllBytes(Path.of(args[0]));
        var aead = new AesGcmHkdfStreaming(key, "HmacSha256", key.length, 64 << 10, 0);
        var plaintext = aead.newSeekableDecryptingChannel(FileChannel.open(Path.of(args[1])), new byte[0]);
        var buffer = ByteBuffer.allocate(4096);
        for (var lines = new Scanner(System.in); lines.hasNextLine(); ) {
            String[] offsets = lines.nextLine().split(" ");
            long start = System.nanoTime();
            for (String offset : offsets) {
                plaintext.position(Long.parseLong(offset)).read(buffer.clear());
                if (buffer.hasRemaining()) {
                    throw new IllegalStateException("a short read at " + offset);
                }
            }
            System.out.println((System.nanoTime() - start) / 1e9);
        }
    }
}
