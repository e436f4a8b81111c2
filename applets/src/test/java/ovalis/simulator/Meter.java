package ovalis.simulator;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Counts the applets' instructions and allocations, and keeps hold of their transient arrays. It
 * can also make a call to the platform fail.
 */
public final class Meter {
  static final List<Object> TRANSIENT_ARRAYS = new ArrayList<>();
  static long instructions;
  static long allocations;

  /** The name of a method in javacard.security whose next call throws, or null. */
  static String refusedCall;

  private static final Set<Integer> NEW = Set.of(Opcodes.NEW, Opcodes.NEWARRAY, Opcodes.ANEWARRAY);

  private Meter() {}

  public static void executed() {
    instructions++;
  }

  public static void allocated() {
    allocations++;
  }

  public static void calling(String name) {
    if (name.equals(refusedCall)) {
      refusedCall = null;
      throw new IllegalArgumentException(name);
    }
  }

  public static void madeTransient(Object array) {
    TRANSIENT_ARRAYS.add(array);
  }

  static ClassVisitor instrument(ClassVisitor next) {
    return new ClassNode(Opcodes.ASM9) {
      @Override
      public void visitEnd() {
        methods.forEach(method -> addCalls(method.instructions));
        accept(next);
      }
    };
  }

  private static void addCalls(InsnList code) {
    for (AbstractInsnNode instruction : code.toArray()) {
      int opcode = instruction.getOpcode();
      String called = instruction instanceof MethodInsnNode call ? call.name : "";
      if (instruction instanceof MethodInsnNode call && call.owner.contains("card/security/")) {
        code.insertBefore(instruction, new LdcInsnNode(called));
        code.insertBefore(instruction, call("calling", "(Ljava/lang/String;)V"));
      }
      if (called.startsWith("makeTransient")) {
        code.insert(instruction, call("madeTransient", "(Ljava/lang/Object;)V"));
        code.insert(instruction, new InsnNode(Opcodes.DUP));
      }
      // Nothing may come between a label and its NEW.
      if (NEW.contains(opcode) || called.matches("getInstance|buildKey|makeTransient.*")) {
        code.insert(instruction, call("allocated", "()V"));
      } else if (opcode >= 0) {
        code.insertBefore(instruction, call("executed", "()V"));
      }
    }
  }

  private static MethodInsnNode call(String name, String descriptor) {
    String owner = Type.getInternalName(Meter.class);
    return new MethodInsnNode(Opcodes.INVOKESTATIC, owner, name, descriptor);
  }
}
