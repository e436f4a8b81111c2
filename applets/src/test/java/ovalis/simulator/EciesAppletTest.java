package ovalis.simulator;

import static org.junit.jupiter.api.Assertions.*;
import static ovalis.simulator.Terminal.*;

import java.lang.reflect.Field;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the applet refuses, keeps and forgets. The host's tests cover every curve and length. */
class EciesAppletTest {
  private static final TestCurve P192 = TestCurve.named("secp192r1");
  private static final TestCurve P256 = TestCurve.named("secp256r1");
  private static final byte[] TEXT = "sixteen bytes..!".getBytes(StandardCharsets.UTF_8);
  private static final byte[] WRONG_PIN = {'1', '2', '3', '5'};

  private static Terminal modern() throws Exception {
    return new Terminal(CURRENT, false, 0);
  }

  /** A modern message of exactly these blocks, from the JDK, with 1 as the ephemeral scalar. */
  private static byte[] seal(byte[] recipient, byte[] blocks) throws Exception {
    byte[] secret = join(P256.generator(), Arrays.copyOfRange(recipient, 1, 33));
    MessageDigest hash = MessageDigest.getInstance("SHA-256");
    byte[] keys =
        join(
            hash.digest(join(secret, new byte[] {0, 0, 0, 1})),
            hash.digest(join(secret, new byte[] {0, 0, 0, 2})));
    Cipher aes = Cipher.getInstance("AES/CBC/NoPadding");
    IvParameterSpec zero = new IvParameterSpec(new byte[16]);
    aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(keys, 0, 16, "AES"), zero);
    byte[] text = aes.doFinal(blocks);
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(keys, 16, 32, "HmacSHA256"));
    return join(P256.generator(), text, mac.doFinal(join(text, new byte[8])));
  }

  private static void assertWiped() {
    assertFalse(Meter.TRANSIENT_ARRAYS.isEmpty());
    for (Object array : Meter.TRANSIENT_ARRAYS) {
      if (array instanceof byte[] bytes) {
        assertArrayEquals(new byte[bytes.length], bytes);
      }
    }
  }

  @Test
  void thePinGuardsTheKeyUntilTheNextSelection() throws Exception {
    Terminal terminal = modern();
    byte[] key = terminal.newKey(P256);
    for (boolean resets : List.of(false, true)) {
      terminal.run(VERIFY, 0, PIN);
      if (resets) {
        terminal.card.reset();
      }
      terminal.select();
      byte[] message = terminal.run(ENCRYPT, MODERN, join(key, TEXT));
      terminal.refuses(0x6982, DECRYPT, MODERN, message);
      terminal.refuses(0x6982, GENERATE, 0, NOTHING);
      terminal.refuses(0x6982, LOAD_CURVE, 0, P192.encoded());
      assertArrayEquals(key, terminal.run(PUBLIC_KEY, 0, NOTHING));
    }
  }

  @Test
  void wrongPinsCountDownAndBlock() throws Exception {
    Terminal terminal = modern();
    terminal.refuses(0x63C2, VERIFY, 0, WRONG_PIN);
    terminal.newKey(P256);
    terminal.refuses(0x6700, VERIFY, 0, new byte[3]);
    terminal.refuses(0x63C2, VERIFY, 0, join(PIN, new byte[1]));
    terminal.refuses(0x6982, GENERATE, 0, NOTHING);
    terminal.refuses(0x63C1, VERIFY, 0, WRONG_PIN);
    terminal.refuses(0x63C0, VERIFY, 0, WRONG_PIN);
    terminal.refuses(0x6983, VERIFY, 0, PIN);
    assertEquals(0, terminal.run(STATUS, 0, NOTHING)[3]);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0300313233", "000031323334", "100031323334", "030231323334"})
  void badInstallationDataIsRefused(String data) throws Exception {
    Card card = modern().card;
    assertThrows(RuntimeException.class, () -> card.install(false, HEX.parseHex(data)));
  }

  @Test
  void loadingACurveDestroysTheKeyAndARefusedOneDoesNot() throws Exception {
    Terminal terminal = modern();
    byte[] key = terminal.newKey(P256);
    byte[] curve = P256.encoded();
    terminal.refuses(0x6A80, LOAD_CURVE, 0, Arrays.copyOf(curve, curve.length - 1));
    terminal.refuses(0x6A80, LOAD_CURVE, 0, new byte[1]);
    terminal.refuses(0x6A81, LOAD_CURVE, 0, TestCurve.named("secp128r2").encoded());
    terminal.refuses(0x6A81, LOAD_CURVE, 0, TestCurve.named("sect233k1").encoded());
    curve[40] ^= 1;
    terminal.refuses(0x6A80, LOAD_CURVE, 0, curve);
    byte[] message = terminal.run(ENCRYPT, MODERN, join(key, TEXT));
    assertArrayEquals(TEXT, terminal.run(DECRYPT, MODERN, message));

    terminal.run(LOAD_CURVE, 0, P256.encoded());
    terminal.refuses(0x6A88, DECRYPT, MODERN, message);
    terminal.refuses(0x6A88, PUBLIC_KEY, 0, NOTHING);
    Object scalar = privateKey(terminal, "key");
    assertEquals(false, scalar.getClass().getMethod("isInitialized").invoke(scalar));
  }

  /** The first curve reuses the card's key objects, and the second needs new ones. */
  @ParameterizedTest
  @ValueSource(strings = {"setFieldFP", "setB", "setG", "setK", "genKeyPair", "generateSecret"})
  void aCurveThatThePlatformRefusesLeavesTheKeyWhole(String call) throws Exception {
    for (boolean isOld : List.of(false, true)) {
      Terminal terminal = new Terminal(CURRENT, isOld, 0);
      byte[] key = terminal.newKey(P256);
      byte[] earlier = terminal.run(ENCRYPT, PAPER, join(key, TEXT));
      for (String name : List.of("secp256k1", "secp192r1")) {
        Meter.refusedCall = call;
        terminal.refuses(0x6F01, LOAD_CURVE, 0, TestCurve.named(name).encoded());
        assertArrayEquals(key, terminal.run(PUBLIC_KEY, 0, NOTHING));
        assertArrayEquals(TEXT, terminal.run(DECRYPT, PAPER, earlier));
        byte[] later = terminal.run(ENCRYPT, PAPER, join(key, TEXT));
        assertArrayEquals(TEXT, terminal.run(DECRYPT, PAPER, later));
      }
    }
  }

  private static Object privateKey(Terminal terminal, String name) throws Exception {
    Object applet = terminal.card.eciesApplet();
    Field field = applet.getClass().getSuperclass().getDeclaredField(name);
    field.setAccessible(true);
    Object pair = field.get(applet);
    return pair.getClass().getMethod("getPrivate").invoke(pair);
  }

  @Test
  void noInstructionGivesTheScalarOrABare6F00() throws Exception {
    Terminal terminal = modern();
    terminal.newKey(P256);
    for (int ins = 0; ins < 256; ins++) {
      for (byte[] data : List.of(NOTHING, PIN, P256.generator())) {
        terminal.run(VERIFY, 0, PIN);
        for (int p1 = 0; p1 < 4; p1++) {
          Terminal.Reply reply = terminal.send(ins, p1, data);
          String scalar = terminal.card.save().getProperty("scalar");
          assertFalse(HEX.formatHex(reply.data()).contains(scalar));
          assertFalse(reply.status() >> 8 == 0x6F, "instruction " + ins);
        }
      }
    }
  }

  @Test
  void tagsAndPaddingShareOneStatusAndGiveNothingAway() throws Exception {
    Terminal terminal = modern();
    byte[] key = terminal.newKey(P256);
    byte[] padded = Arrays.copyOf(TEXT, 16);
    padded[14] = 2;
    padded[15] = 2;
    byte[] message = seal(key, padded);
    assertArrayEquals(Arrays.copyOf(TEXT, 14), terminal.run(DECRYPT, MODERN, message));
    for (int at = 65; at < message.length; at++) {
      message[at] ^= 1;
      terminal.refuses(0x6988, DECRYPT, MODERN, message);
      message[at] ^= 1;
    }
    for (int last : new int[] {0, 3, 17, 0x80, 0xFF}) {
      padded[15] = (byte) last;
      terminal.refuses(0x6988, DECRYPT, MODERN, seal(key, padded));
      assertWiped();
      assertEquals(0x6986, terminal.raw("00C0000000").status());
    }
  }

  @Test
  void otherFailuresHaveTheirOwnStatus() throws Exception {
    Terminal terminal = new Terminal(CURRENT, true, 0);
    terminal.run(VERIFY, 0, PIN);
    terminal.refuses(0x6985, GENERATE, 0, NOTHING);
    terminal.refuses(0x6985, ENCRYPT, PAPER, P192.generator());
    terminal.refuses(0x6A80, LOAD_CURVE, 0, TestCurve.named("secp384r1").encoded());
    byte[] key = terminal.newKey(P192);
    terminal.refuses(0x6A81, ENCRYPT, MODERN, key);
    terminal.refuses(0x6700, ENCRYPT, PAPER, new byte[48]);
    terminal.refuses(0x6700, ENCRYPT, PAPER, join(key, new byte[7]));
    terminal.refuses(0x6700, DECRYPT, PAPER, join(key, new byte[12]));
    terminal.refuses(0x6A84, ENCRYPT, PAPER, join(key, new byte[520]));
    terminal.refuses(0x6A84, DECRYPT, PAPER, join(key, new byte[2020]));
    terminal.refuses(0x6A86, STATUS, 1, NOTHING);
    terminal.refuses(0x6D00, 0x38, 0, NOTHING);
    assertEquals(0x6E00, terminal.raw("8430000000").status());
    assertEquals(OK, terminal.raw("904201000104").status());
    terminal.refuses(0x6883, DECRYPT, PAPER, key);
    assertWiped();
  }

  @Test
  void badPointsAreRefusedOnAPlatformThatTakesThem() throws Exception {
    for (String name : List.of("secp192r1", "sect163r2")) {
      TestCurve curve = TestCurve.named(name);
      byte[] bad = curve.generator();
      bad[bad.length - 1] ^= 1;
      Terminal trusting = new Terminal(UNCHECKING, true, 1);
      trusting.newKey(curve);
      trusting.run(ENCRYPT, PAPER, join(bad, TEXT));
      trusting.refuses(0x6988, DECRYPT, PAPER, join(bad, TEXT, new byte[20]));

      Terminal checking = new Terminal(UNCHECKING, true, 0);
      checking.newKey(curve);
      checking.run(ENCRYPT, PAPER, join(curve.generator(), TEXT));
      checking.refuses(0x6984, ENCRYPT, PAPER, join(bad, TEXT));
      checking.refuses(0x6984, DECRYPT, PAPER, join(bad, TEXT, new byte[20]));
    }
  }

  @Test
  void onlyAChangeOfSizeAllocatesAndNothingIsLeftBehind() throws Exception {
    Terminal terminal = modern();
    terminal.newKey(P192);
    long before = Meter.allocations;
    byte[] key = terminal.newKey(TestCurve.named("secp192k1"));
    for (int suite : new int[] {PAPER, MODERN}) {
      byte[] text = new byte[1024];
      Arrays.fill(text, (byte) 0x80);
      byte[] message = terminal.run(ENCRYPT, suite, join(key, text));
      assertWiped();
      assertArrayEquals(text, terminal.run(DECRYPT, suite, message));
      assertWiped();
    }
    assertEquals(before, Meter.allocations);

    Object ephemeral = privateKey(terminal, "ephemeral");
    byte[] scalar = new byte[24];
    ephemeral
        .getClass()
        .getMethod("getS", byte[].class, short.class)
        .invoke(ephemeral, scalar, (short) 0);
    assertEquals(BigInteger.ONE, new BigInteger(1, scalar));

    terminal.newKey(P256);
    assertTrue(Meter.allocations > before);
  }

  @Test
  void aReplyThatIsNotFetchedIsForgotten() throws Exception {
    Terminal terminal = modern();
    byte[] message = terminal.run(ENCRYPT, MODERN, join(terminal.newKey(P256), TEXT));
    String decrypt = "80440200%02x%s04".formatted(message.length, HEX.formatHex(message));
    assertEquals(0x610C, terminal.raw(decrypt).status());
    terminal.run(STATUS, 0, NOTHING);
    assertWiped();
    assertEquals(0x6986, terminal.raw("00C000000C").status());
  }
}
