// java -cp jna.jar Example.java
import com.sun.jna.IntegerType;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.ptr.IntByReference;

public class Example {
  public static class Size extends IntegerType {
    private static final long serialVersionUID = 1;

    public Size() {
      this(0);
    }

    public Size(long value) {
      super(Native.SIZE_T_SIZE, value, true);
    }
  }

  public interface Dungeon extends Library {
    Dungeon C = Native.load("dungeon", Dungeon.class);

    int dungeon_min_hp(int[] cells, Size rows, Size cols, IntByReference out);

    String dungeon_status_message(int status);
  }

  static int minHp(int[] cells, int rows, int cols) {
    if (cells.length != (long) rows * cols) {
      throw new IllegalArgumentException("expected rows * cols cells");
    }
    IntByReference out = new IntByReference();
    int status = Dungeon.C.dungeon_min_hp(cells, new Size(rows), new Size(cols), out);
    if (status != 0) {
      throw new IllegalArgumentException(Dungeon.C.dungeon_status_message(status));
    }
    return out.getValue();
  }

  public static void main(String[] arguments) {
    System.out.println("minimum HP: " + minHp(new int[] {-2, -3, 3, -5, -10, 1, 0, 30, -5}, 3, 3));
    try {
      minHp(new int[] {Integer.MIN_VALUE}, 1, 1);
    } catch (IllegalArgumentException error) {
      System.out.println("error: " + error.getMessage());
    }
  }
}
