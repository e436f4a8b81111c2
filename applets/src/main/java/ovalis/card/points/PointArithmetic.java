package ovalis.card.points;

import javacard.framework.Util;
import javacard.security.CryptoException;
import javacard.security.ECPrivateKey;
import javacard.security.KeyAgreement;
import ovalis.card.lib.Bytes;
import ovalis.card.lib.Curve;
import ovalis.card.lib.Later;
import ovalis.card.lib.PointCheck;
import ovalis.card.lib.Status;

/**
 * ecMul, ecAdd and ecInv from the standard API, by the routes of Dzurenda, Ricci, Hajny and Malina.
 * It loads on Java Card 2.2.1, and asks the card for the later algorithms. An operation that the
 * card lacks ends the command with {@link Status#UNSUPPORTED}.
 *
 * <p>A point is uncompressed, or the one byte 00 for the neutral point. A scalar is as long as the
 * order, and below it. Each operation gives the length of its result, which may replace an input.
 */
public final class PointArithmetic {
  private static final byte NEUTRAL = 0;

  private final KeyAgreement plain;
  private final KeyAgreement plainXy;
  private final KeyAgreement genericMapping;
  private final byte[] scratch;
  private final boolean checksPoints;
  private byte[] curve;
  private ECPrivateKey key;

  /**
   * The scratch has {@link PointCheck#scratchLength} bytes, and holds no operand. Leave out the
   * check only for points that the applet made itself, or on a card that was seen to check them.
   */
  public PointArithmetic(byte[] scratch, boolean checksPoints) {
    this.scratch = scratch;
    this.checksPoints = checksPoints;
    plain = agreementOrNull(Later.ALG_EC_SVDP_DH_PLAIN);
    plainXy = agreementOrNull(Later.ALG_EC_SVDP_DH_PLAIN_XY);
    genericMapping = agreementOrNull(Later.ALG_EC_PACE_GM);
  }

  /**
   * Keeps both. The key has the curve's size, and serves nothing else: its scalar and generator are
   * overwritten.
   */
  public void setCurve(byte[] parameters, ECPrivateKey workingKey) {
    Curve.load(parameters, workingKey);
    curve = parameters;
    key = workingKey;
  }

  /** Overwrites the working key's scalar. Each multiplication ends with this. */
  public void forgetScalar() {
    Curve.setSmallScalar(curve, key, (byte) 1, scratch, (short) 0);
  }

  /** Whether the card has ALG_EC_SVDP_DH_PLAIN_XY, from Java Card 3.0.5. */
  public boolean canMultiply() {
    return plainXy != null;
  }

  /** Whether the card has ALG_EC_SVDP_DH_PLAIN, from Java Card 3.0.1. */
  public boolean canMultiplyX() {
    return plain != null;
  }

  /** Whether the card has ALG_EC_PACE_GM, from Java Card 3.0.5. */
  public boolean canAdd() {
    return genericMapping != null;
  }

  /** kP. */
  public short multiply(byte[] k, short kAt, byte[] p, short pAt, byte[] out, short outAt) {
    Status.require(canMultiply(), Status.UNSUPPORTED);
    short length = product(plainXy, k, kAt, p, pAt, out, outAt);
    return length == 0 ? neutral(out, outAt) : length;
  }

  /** The x of kP, as long as a field element; or no bytes, if kP is neutral. */
  public short multiplyX(byte[] k, short kAt, byte[] p, short pAt, byte[] out, short outAt) {
    Status.require(canMultiplyX(), Status.UNSUPPORTED);
    short length = product(plain, k, kAt, p, pAt, out, outAt);
    if (length == 0) {
      return 0;
    }
    Bytes.padLeft(out, outAt, length, Curve.fieldLength(curve));
    return Curve.fieldLength(curve);
  }

  /** P + Q. Generic mapping gives sG + Q, so P becomes the key's generator, and s is 1. */
  public short add(byte[] p, short pAt, byte[] q, short qAt, byte[] out, short outAt) {
    Status.require(canAdd(), Status.UNSUPPORTED);
    boolean isPNeutral = isNeutral(p, pAt);
    if (isNeutral(q, qAt)) {
      return copy(p, pAt, out, outAt);
    }
    if (isPNeutral) {
      return copy(q, qAt, out, outAt);
    }
    // A card need not handle equal or opposite points.
    short length = Curve.pointLength(curve);
    if (Bytes.areEqual(p, pAt, q, qAt, (short) (1 + Curve.fieldLength(curve)))) {
      if (!Bytes.areEqual(p, pAt, q, qAt, length)) {
        return neutral(out, outAt);
      }
      if (canMultiply()) {
        Curve.setSmallScalar(curve, key, (byte) 2, scratch, (short) 0);
        return agree(plainXy, p, pAt, out, outAt);
      }
    }
    key.setG(p, pAt, length);
    Curve.setSmallScalar(curve, key, (byte) 1, scratch, (short) 0);
    return agree(genericMapping, q, qAt, out, outAt);
  }

  /** -P, on any card: (x, p - y) on a prime curve, and (x, x + y) on a binary one. */
  public short negate(byte[] p, short pAt, byte[] out, short outAt) {
    if (isNeutral(p, pAt)) {
      return neutral(out, outAt);
    }
    short n = Curve.fieldLength(curve);
    short y = (short) (outAt + 1 + n);
    short length = copy(p, pAt, out, outAt);
    if (Curve.isBinary(curve)) {
      Bytes.xor(out, y, out, (short) (outAt + 1), n);
    } else if (!Bytes.isZero(out, y, n)) {
      Util.arrayCopyNonAtomic(curve, Curve.fieldAt(curve), scratch, (short) 0, n);
      Bytes.subtract(scratch, (short) 0, out, y, n);
      Util.arrayCopyNonAtomic(scratch, (short) 0, out, y, n);
      Bytes.clear(scratch, (short) 0, n);
    }
    return length;
  }

  private static KeyAgreement agreementOrNull(byte algorithm) {
    try {
      return KeyAgreement.getInstance(algorithm, false);
    } catch (CryptoException e) {
      return null;
    }
  }

  /** What the agreement makes of k and P; or no bytes, if kP is neutral. */
  private short product(
      KeyAgreement agreement, byte[] k, short kAt, byte[] p, short pAt, byte[] out, short outAt) {
    short length = Curve.orderLength(curve);
    Status.require(
        Bytes.isBelow(k, kAt, curve, Curve.orderAt(curve), length), Status.BAD_PARAMETERS);
    if (isNeutral(p, pAt) || Bytes.isZero(k, kAt, length)) {
      return 0;
    }
    try {
      key.setS(k, kAt, length);
      return agree(agreement, p, pAt, out, outAt);
    } finally {
      forgetScalar();
    }
  }

  /** Refuses a point that is neither neutral nor valid. */
  private boolean isNeutral(byte[] p, short at) {
    if (p[at] == NEUTRAL) {
      return true;
    }
    Status.require(
        checksPoints ? PointCheck.isValid(curve, p, at, scratch) : p[at] == Curve.UNCOMPRESSED,
        Status.BAD_POINT);
    return false;
  }

  /** Goes through the scratch, since a card need not allow its output to overlap its input. */
  private short agree(KeyAgreement agreement, byte[] p, short pAt, byte[] out, short outAt) {
    agreement.init(key);
    short length = agreement.generateSecret(p, pAt, Curve.pointLength(curve), scratch, (short) 0);
    Util.arrayCopyNonAtomic(scratch, (short) 0, out, outAt, length);
    Bytes.clear(scratch, (short) 0, length);
    return length;
  }

  private short copy(byte[] p, short pAt, byte[] out, short outAt) {
    short length = p[pAt] == NEUTRAL ? 1 : Curve.pointLength(curve);
    Util.arrayCopyNonAtomic(p, pAt, out, outAt, length);
    return length;
  }

  private static short neutral(byte[] out, short at) {
    out[at] = NEUTRAL;
    return 1;
  }
}
