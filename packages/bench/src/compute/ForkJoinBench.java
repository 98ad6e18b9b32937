import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.ThreadLocalRandom;

/** The JDK's side of the fork/join cases: the algorithms and cutoffs of algorithms.ts, with unboxed results. */
public class ForkJoinBench {
  static final ForkJoinPool POOL = new ForkJoinPool(2);
  static final int ALL_COLUMNS = (1 << 13) - 1;

  static final class Fib extends RecursiveAction {
    final int n;
    int value;

    Fib(int n) { this.n = n; }

    protected void compute() {
      if (n < 2) { value = n; return; }
      Fib left = new Fib(n - 1), right = new Fib(n - 2);
      left.fork();
      right.compute();
      left.join();
      value = left.value + right.value;
    }
  }

  abstract static class Sum extends RecursiveAction {
    double value;

    void addAll(List<Sum> parts) {
      invokeAll(parts);
      for (Sum part : parts) value += part.value;
    }
  }

  static int queens(int columns, int left, int right) {
    if (columns == ALL_COLUMNS) return 1;
    int ways = 0;
    for (int free = ALL_COLUMNS & ~(columns | left | right); free != 0; free &= free - 1) {
      int bit = free & -free;
      ways += queens(columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
    return ways;
  }

  static Sum queensTask(int columns, int left, int right) {
    return new Sum() {
      protected void compute() {
        if (Integer.bitCount(columns) == 3) { value = queens(columns, left, right); return; }
        List<Sum> parts = new ArrayList<>();
        for (int free = ALL_COLUMNS & ~(columns | left | right); free != 0; free &= free - 1) {
          int bit = free & -free;
          parts.add(queensTask(columns | bit, (left | bit) << 1, (right | bit) >> 1));
        }
        addAll(parts);
      }
    };
  }

  static int childOf(int id, int index) {
    int mixed = (id ^ (id >>> 15)) * 0x2c1b3c6d + (index + 1) * 0x297a2d39;
    return (mixed ^ (mixed >>> 13)) & 0x3fffffff;
  }

  static int countNodes(int id, int depth) {
    int nodes = 1;
    for (int i = depth == 0 ? 0 : id % 7; i > 0; i--) nodes += countNodes(childOf(id, i), depth - 1);
    return nodes;
  }

  static Sum treeTask(int id, int depth) {
    return new Sum() {
      protected void compute() {
        if (depth <= 8) { value = countNodes(id, depth); return; }
        List<Sum> parts = new ArrayList<>();
        for (int i = 1; i <= id % 7; i++) parts.add(treeTask(childOf(id, i), depth - 1));
        value = 1;
        addAll(parts);
      }
    };
  }

  static double area(double a, double fa, double b, double fb) {
    double m = (a + b) / 2, fm = Math.sin(1 / m), halves = (fa + 2 * fm + fb) * (b - a) / 4;
    return Math.abs(halves - (fa + fb) * (b - a) / 2) < 1e-15 ? halves : area(a, fa, m, fm) + area(m, fm, b, fb);
  }

  static double integrate(double a, double b) { return area(a, Math.sin(1 / a), b, Math.sin(1 / b)); }

  static Sum integralTask(double a, double b) {
    return new Sum() {
      protected void compute() {
        if (b - a < a / 64) value = integrate(a, b);
        else addAll(List.of(integralTask(a, (a + b) / 2), integralTask((a + b) / 2, b)));
      }
    };
  }

  static RecursiveAction sortTask(double[] values, double[] spare, int low, int high) {
    return new RecursiveAction() {
      protected void compute() {
        if (high - low <= 8192) { Arrays.sort(values, low, high); return; }
        int middle = (low + high) >>> 1, left = low, right = middle, next = low;
        invokeAll(sortTask(values, spare, low, middle), sortTask(values, spare, middle, high));
        System.arraycopy(values, low, spare, low, middle - low);
        while (left < middle && right < high) values[next++] = values[right] < spare[left] ? values[right++] : spare[left++];
        System.arraycopy(spare, left, values, next, middle - left);
      }
    };
  }

  /** The caller waits without helping, so that 2 threads compute. */
  static double time(ForkJoinTask<?> task) throws InterruptedException {
    var done = new java.util.concurrent.CountDownLatch(1);
    long began = System.nanoTime();
    POOL.execute(() -> { try { task.invoke(); } finally { done.countDown(); } });
    done.await();
    return (System.nanoTime() - began) / 1e6;
  }

  static double checked(double millis, boolean right) {
    if (!right) throw new AssertionError("Wrong result");
    return millis;
  }

  static double timeSum(Sum task, double answer) throws InterruptedException {
    return checked(time(task), Math.abs(task.value - answer) < 1e-6);
  }

  static Double run(String name) throws InterruptedException {
    switch (name) {
      case "fib":
        Fib fib = new Fib(35);
        return checked(time(fib), fib.value == 9227465);
      case "queens": return timeSum(queensTask(0, 0, 0), 73712);
      case "tree": return timeSum(treeTask(6, 15), countNodes(6, 15));
      case "integral": return timeSum(integralTask(1e-4, 1), integrate(1e-4, 1));
      case "sort":
        double[] values = ThreadLocalRandom.current().ints(5_000_000, 0, 1 << 30).asDoubleStream().toArray();
        double[] expected = values.clone();
        Arrays.sort(expected);
        return checked(time(sortTask(values, new double[values.length], 0, values.length)), Arrays.equals(values, expected));
      default: return null;
    }
  }

  public static void main(String[] args) throws Exception {
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String name = input.readLine(); name != null; name = input.readLine()) {
      Double millis = run(name);
      System.out.println("= " + (millis == null ? "null" : "{\"value\":" + millis + "}"));
    }
  }
}
