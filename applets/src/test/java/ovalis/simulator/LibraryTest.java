package ovalis.simulator;

import static org.junit.jupiter.api.Assertions.*;

import com.licel.jcardsim.bouncycastle.math.ec.ECCurve;
import com.licel.jcardsim.bouncycastle.math.ec.ECPoint;
import java.lang.reflect.Field;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javacard.framework.ISOException;
import javacard.security.ECPrivateKey;
import javacard.security.MessageDigest;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import ovalis.card.lib.Bytes;
import ovalis.card.lib.Curve;
import ovalis.card.lib.Hmac;
import ovalis.card.lib.PointCheck;
import ovalis.card.points.PointArithmetic;

/** The library packages, against the JDK and Bouncy Castle. */
class LibraryTest {
  private static final short START = 0;
  private final Random random = new Random(1);

  private boolean isValid(TestCurve curve, byte[] point) {
    byte[] scratch = new byte[PointCheck.scratchLength((short) curve.fieldLength())];
    random.nextBytes(scratch);
    return PointCheck.isValid(curve.encoded(), point, START, scratch);
  }

  private static void assertStatus(int status, Executable action) {
    assertEquals((short) status, assertThrows(ISOException.class, action).getReason());
  }

  @Test
  void numbersAreUnsigned() {
    byte[] bytes = {0x7F, (byte) 0x80};
    assertTrue(Bytes.isBelow(bytes, START, bytes, (short) 1, (short) 1));
    assertFalse(Bytes.isBelow(bytes, (short) 1, bytes, START, (short) 1));
    assertFalse(Bytes.isBelow(bytes, START, bytes, START, (short) 2));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20, 64, 65, 131})
  void hmacAgreesWithTheJdk(int keyLength) throws Exception {
    byte[] data = new byte[200];
    random.nextBytes(data);
    for (String name : List.of("HmacSHA1", "HmacSHA256")) {
      Mac oracle = Mac.getInstance(name);
      oracle.init(new SecretKeySpec(data, 0, keyLength, name));
      byte hash = name.endsWith("1") ? MessageDigest.ALG_SHA : MessageDigest.ALG_SHA_256;
      Hmac hmac = new Hmac(MessageDigest.getInstance(hash, false), new byte[64], START);
      byte[] tag = new byte[oracle.getMacLength()];
      hmac.init(data, START, (short) keyLength);
      hmac.update(data, START, (short) 70);
      hmac.doFinal(data, (short) 70, (short) 130, tag, START);
      assertArrayEquals(oracle.doFinal(data), tag);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "secp112r1", "secp128r1", "secp160r1", "secp192r1", "secp224r1", "secp256k1", "secp256r1",
        "secp384r1", "secp521r1", "sect113r1", "sect131r1", "sect163k1", "sect163r2", "sect193r1",
        "sect233r1", "sect283r1", "sect409r1", "sect571r1"
      })
  void thePointCheckTakesTheSubgroupAndNothingElse(String name) {
    TestCurve curve = TestCurve.named(name);
    ECPoint step = curve.multiple(new BigInteger(100, random));
    ECPoint point = step;
    for (int i = 0; i < 300; i++) {
      point = point.add(step).normalize();
      byte[] encoded = point.getEncoded(false);
      assertTrue(isValid(curve, encoded));
      encoded[i % encoded.length] ^= (byte) (1 << random.nextInt(8));
      assertFalse(isValid(curve, encoded));
      if (curve.curve() instanceof ECCurve.F2m) {
        assertFalse(isValid(curve, point.add(orderTwo(curve)).getEncoded(false)));
      }
    }
    assertFalse(isValid(curve, curve.point(BigInteger.ZERO, BigInteger.ZERO)));
    if (curve.curve() instanceof ECCurve.F2m) {
      assertFalse(isValid(curve, orderTwo(curve).getEncoded(false)));
    }
  }

  private static ECPoint orderTwo(TestCurve curve) {
    return curve.curve().createPoint(BigInteger.ZERO, curve.curve().getB().sqrt().toBigInteger());
  }

  /** These fields leave room in the top byte for a coordinate that is right but not reduced. */
  @ParameterizedTest
  @ValueSource(strings = {"secp521r1", "sect163r2"})
  void coordinatesMustBeReduced(String name) {
    TestCurve curve = TestCurve.named(name);
    BigInteger x = curve.parameters().getG().getAffineXCoord().toBigInteger();
    BigInteger y = curve.parameters().getG().getAffineYCoord().toBigInteger();
    assertTrue(isValid(curve, curve.point(x, y)));
    if (curve.curve() instanceof ECCurve.F2m) {
      BigInteger f = BigInteger.valueOf(0xC9).setBit(163);
      assertFalse(isValid(curve, curve.point(x.xor(f), y)));
      assertFalse(isValid(curve, curve.point(x, y.xor(f))));
    } else {
      BigInteger p = curve.curve().getField().getCharacteristic();
      assertFalse(isValid(curve, curve.point(x.add(p), y)));
      assertFalse(isValid(curve, curve.point(x, y.add(p))));
    }
  }

  private static PointArithmetic arithmetic(TestCurve curve) {
    byte[] encoded = curve.encoded();
    byte[] scratch = new byte[PointCheck.scratchLength((short) curve.fieldLength())];
    PointArithmetic points = new PointArithmetic(scratch, true);
    points.setCurve(encoded, (ECPrivateKey) Curve.newKeyPair(encoded).getPrivate());
    return points;
  }

  @ParameterizedTest
  @ValueSource(strings = {"secp160r1", "secp256r1", "secp521r1", "sect193r1"})
  void pointArithmeticHandlesEveryCase(String name) {
    TestCurve curve = TestCurve.named(name);
    PointArithmetic points = arithmetic(curve);
    BigInteger n = curve.parameters().getN();
    List<BigInteger> scalars =
        List.of(
            BigInteger.ZERO,
            BigInteger.ONE,
            n.subtract(BigInteger.ONE),
            new BigInteger(150, random));
    int room = curve.generator().length;
    for (BigInteger j : scalars) {
      ECPoint point = curve.multiple(j);
      byte[] p = point.getEncoded(false);
      byte[] out = Arrays.copyOf(p, room);
      short length = points.negate(out, START, out, START);
      assertArrayEquals(point.negate().getEncoded(false), Arrays.copyOf(out, length));
      for (BigInteger k : scalars) {
        out = Arrays.copyOf(curve.multiple(k).getEncoded(false), room);
        length = points.add(p, START, out, START, out, START);
        assertArrayEquals(
            curve.multiple(j.add(k).mod(n)).getEncoded(false), Arrays.copyOf(out, length));

        byte[] product = point.multiply(k).getEncoded(false);
        length = points.multiply(curve.scalar(k), START, p, START, out, START);
        assertArrayEquals(product, Arrays.copyOf(out, length));
        length = points.multiplyX(curve.scalar(k), START, p, START, out, START);
        byte[] x = Arrays.copyOfRange(product, 1, 1 + product.length / 2);
        assertArrayEquals(x, Arrays.copyOf(out, length));
      }
    }
    byte[] g = curve.generator();
    assertStatus(0x6A80, () -> points.multiply(curve.scalar(n), START, g, START, g, START));
    g[5] ^= 1;
    assertStatus(
        0x6984, () -> points.multiply(curve.scalar(BigInteger.TWO), START, g, START, g, START));
  }

  @Test
  void noScalarStaysInTheWorkingKey() {
    TestCurve curve = TestCurve.named("secp256r1");
    ECPrivateKey key = (ECPrivateKey) Curve.newKeyPair(curve.encoded()).getPrivate();
    PointArithmetic points = arithmetic(curve);
    points.setCurve(curve.encoded(), key);
    byte[] k = curve.scalar(new BigInteger(250, random));
    byte[] g = curve.generator();
    byte[] left = new byte[k.length];
    points.multiply(k, START, g, START, g, START);
    key.getS(left, START);
    assertEquals(BigInteger.ONE, new BigInteger(1, left));
    points.multiplyX(k, START, g, START, g, START);
    key.getS(left, START);
    assertEquals(BigInteger.ONE, new BigInteger(1, left));
  }

  @Test
  void pointArithmeticSaysWhatTheCardLacks() throws Exception {
    TestCurve curve = TestCurve.named("secp256r1");
    PointArithmetic points = arithmetic(curve);
    assertTrue(points.canAdd() && points.canMultiply() && points.canMultiplyX());
    for (String name : List.of("plain", "plainXy", "genericMapping")) {
      Field field = PointArithmetic.class.getDeclaredField(name);
      field.setAccessible(true);
      field.set(points, null);
    }
    assertFalse(points.canAdd() || points.canMultiply() || points.canMultiplyX());
    byte[] g = curve.generator();
    assertStatus(0x6A81, () -> points.add(g, START, g, START, g, START));
    assertStatus(0x6A81, () -> points.multiply(g, START, g, START, g, START));
    assertStatus(0x6A81, () -> points.multiplyX(g, START, g, START, g, START));
    assertEquals(65, points.negate(g, START, g, START));
  }
}
