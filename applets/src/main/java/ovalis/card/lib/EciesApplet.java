package ovalis.card.lib;

import javacard.framework.ISO7816;
import javacard.framework.ISOException;
import javacard.framework.JCSystem;
import javacard.framework.OwnerPIN;
import javacard.framework.Util;
import javacard.security.ECPublicKey;
import javacard.security.KeyPair;

/** One curve, one key and one PIN, for the suites of a subclass. See docs/cards-apdus.md. */
public abstract class EciesApplet extends ChainedApplet {
  protected static final byte PAPER_SUITE = 1;
  protected static final byte MODERN_SUITE = 2;

  private static final byte VERSION = 1;

  private static final byte INS_VERIFY = 0x20;
  private static final byte INS_STATUS = 0x30;
  private static final byte INS_GET_CURVE = 0x32;
  private static final byte INS_GET_PUBLIC_KEY = 0x34;
  private static final byte INS_GENERATE = 0x36;
  private static final byte INS_LOAD_CURVE = 0x40;
  private static final byte INS_ENCRYPT = 0x42;
  private static final byte INS_DECRYPT = 0x44;

  // What the card holds. It is lowered before a change and raised after, so tearing is safe.
  private static final byte HOLDS_NOTHING = 0;
  private static final byte HOLDS_CURVE = 1;
  private static final byte HOLDS_KEY = 2;

  private static final byte MIN_PIN_LENGTH = 4;
  private static final byte MAX_PIN_LENGTH = 64;
  private static final byte MAX_TRIES = 15;
  private static final byte TRUST_PLATFORM = 1;

  private final short maxFieldLength;
  private final short maxPlaintext;
  private final byte options;
  private final OwnerPIN pin;
  private final byte[] curve;
  private byte holds;
  private KeyPair key;
  private KeyPair ephemeral;

  /** Whether the ephemeral pair may have other parameters than the curve's, after a trial. */
  private boolean isEphemeralStale;

  /** The applet's own installation data is the number of PIN tries, the options, and the PIN. */
  protected EciesApplet(byte[] parameters, short at, short maxFieldLength, short maxPlaintext) {
    super(
        (short) (2 * maxFieldLength + 1 + maxPlaintext + Ecies.MAX_GROWTH),
        PointCheck.scratchLength(maxFieldLength) > Ecies.SCRATCH_LENGTH
            ? PointCheck.scratchLength(maxFieldLength)
            : Ecies.SCRATCH_LENGTH);
    this.maxFieldLength = maxFieldLength;
    this.maxPlaintext = maxPlaintext;
    curve = new byte[Curve.capacity(maxFieldLength)];

    short privileges = (short) (at + 1 + parameters[at]);
    short data = (short) (privileges + 1 + parameters[privileges]);
    short pinLength = (short) (parameters[data] - 2);
    Status.require(isPinLength(pinLength), ISO7816.SW_WRONG_LENGTH);
    byte tries = parameters[(short) (data + 1)];
    options = parameters[(short) (data + 2)];
    boolean areOptionsKnown = options == 0 || options == TRUST_PLATFORM;
    Status.require(tries >= 1 && tries <= MAX_TRIES && areOptionsKnown, Status.BAD_PARAMETERS);
    pin = new OwnerPIN(tries, MAX_PIN_LENGTH);
    pin.update(parameters, (short) (data + 3), (byte) pinLength);
  }

  /** The suite with this number, or null. */
  protected abstract Ecies suite(byte number);

  public final boolean select() {
    pin.reset();
    return true;
  }

  protected final short execute(byte ins, byte p1, byte p2, short length) {
    boolean takesSuite = ins == INS_ENCRYPT || ins == INS_DECRYPT;
    Status.require((takesSuite || p1 == 0) && p2 == 0, ISO7816.SW_INCORRECT_P1P2);
    switch (ins) {
      case INS_VERIFY:
        verify(length);
        return 0;
      case INS_STATUS:
        return status();
      case INS_GET_CURVE:
        Status.require(holds >= HOLDS_CURVE, Status.NO_CURVE);
        return Util.arrayCopyNonAtomic(curve, (short) 0, buffer, (short) 0, Curve.length(curve));
      case INS_GET_PUBLIC_KEY:
        return publicKey();
      case INS_GENERATE:
        return generate();
      case INS_LOAD_CURVE:
        loadCurve(length);
        return 0;
      case INS_ENCRYPT:
        return encrypt(suite(p1), length);
      case INS_DECRYPT:
        return decrypt(suite(p1), length);
      default:
        ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
        return 0;
    }
  }

  private static boolean isPinLength(short length) {
    return length >= MIN_PIN_LENGTH && length <= MAX_PIN_LENGTH;
  }

  private void verify(short length) {
    Status.require(pin.getTriesRemaining() > 0, Status.PIN_BLOCKED);
    Status.require(isPinLength(length), ISO7816.SW_WRONG_LENGTH);
    if (!pin.check(buffer, (short) 0, (byte) length)) {
      ISOException.throwIt((short) (Status.WRONG_PIN | pin.getTriesRemaining()));
    }
  }

  private short status() {
    byte paper = suite(PAPER_SUITE) == null ? 0 : PAPER_SUITE;
    byte modern = suite(MODERN_SUITE) == null ? 0 : MODERN_SUITE;
    buffer[0] = VERSION;
    buffer[1] = (byte) (paper | modern);
    buffer[2] = holds;
    buffer[3] = pin.getTriesRemaining();
    buffer[4] = options;
    return Util.setShort(buffer, (short) 5, maxPlaintext);
  }

  /** Everything that can refuse the curve comes before the old key is destroyed. */
  private void loadCurve(short length) {
    Status.require(pin.isValidated(), Status.PIN_NEEDED);
    Status.require(Curve.isWellFormed(buffer, length, maxFieldLength), Status.BAD_PARAMETERS);
    Status.require(PointCheck.appliesTo(buffer), Status.UNSUPPORTED);
    Status.require(isAcceptable(buffer, Curve.generatorAt(buffer)), Status.BAD_PARAMETERS);

    boolean isNewSize =
        holds == HOLDS_NOTHING
            || Curve.bits(buffer) != Curve.bits(curve)
            || Curve.isBinary(buffer) != Curve.isBinary(curve);
    KeyPair newKey = key;
    KeyPair newEphemeral = ephemeral;
    if (isNewSize) {
      if (JCSystem.isObjectDeletionSupported()) {
        JCSystem.requestObjectDeletion();
      }
      newKey = Curve.newKeyPair(buffer);
      newEphemeral = Curve.newKeyPair(buffer);
      // A platform may allocate a key's parts only as they are set.
      Curve.loadPair(buffer, newKey);
    }
    isEphemeralStale = true;
    tryCurve(newEphemeral, length);

    holds = HOLDS_NOTHING;
    if (key != null) {
      key.getPrivate().clearKey();
    }
    key = newKey;
    ephemeral = newEphemeral;
    Util.arrayCopyNonAtomic(buffer, (short) 0, curve, (short) 0, length);
    Curve.loadPair(curve, key);
    isEphemeralStale = false;
    holds = HOLDS_CURVE;
  }

  /**
   * Gives the pair the curve in the buffer, and encrypts no bytes to its generator, behind it. A
   * platform may refuse a curve as it is set, as a key is made, or only as one is used.
   */
  private void tryCurve(KeyPair pair, short length) {
    short pointLength = Curve.pointLength(buffer);
    Curve.loadPair(buffer, pair);
    Util.arrayCopyNonAtomic(buffer, Curve.generatorAt(buffer), buffer, length, pointLength);
    Ecies modern = suite(MODERN_SUITE);
    Ecies trial = modern == null ? suite(PAPER_SUITE) : modern;
    trial.encrypt(buffer, pair, buffer, length, pointLength);
  }

  private short generate() {
    Status.require(pin.isValidated(), Status.PIN_NEEDED);
    Status.require(holds >= HOLDS_CURVE, Status.NO_CURVE);
    holds = HOLDS_CURVE;
    key.genKeyPair();
    holds = HOLDS_KEY;
    return publicKey();
  }

  private short publicKey() {
    Status.require(holds == HOLDS_KEY, Status.NO_KEY);
    return ((ECPublicKey) key.getPublic()).getW(buffer, (short) 0);
  }

  private short encrypt(Ecies suite, short length) {
    Status.require(suite != null, Status.UNSUPPORTED);
    Status.require(holds >= HOLDS_CURVE, Status.NO_CURVE);
    Status.require((short) (length - Curve.pointLength(curve)) <= maxPlaintext, Status.TOO_LONG);
    checkPoint(length);
    if (isEphemeralStale) {
      Curve.loadPair(curve, ephemeral);
      isEphemeralStale = false;
    }
    return suite.encrypt(curve, ephemeral, buffer, (short) 0, length);
  }

  private short decrypt(Ecies suite, short length) {
    Status.require(pin.isValidated(), Status.PIN_NEEDED);
    Status.require(suite != null, Status.UNSUPPORTED);
    Status.require(holds == HOLDS_KEY, Status.NO_KEY);
    checkPoint(length);
    return suite.decrypt(curve, key.getPrivate(), buffer, (short) 0, length);
  }

  private void checkPoint(short length) {
    Status.require(length >= Curve.pointLength(curve), ISO7816.SW_WRONG_LENGTH);
    Status.require(isAcceptable(curve, (short) 0), Status.BAD_POINT);
  }

  /** Whether the point in the buffer may go to the platform. */
  private boolean isAcceptable(byte[] on, short at) {
    return options == TRUST_PLATFORM
        ? buffer[at] == Curve.UNCOMPRESSED
        : PointCheck.isValid(on, buffer, at, scratch);
  }
}
