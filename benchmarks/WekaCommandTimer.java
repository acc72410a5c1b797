import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import weka.core.Utils;

/** WekaCommandTimer SECONDS: repeats each command line of standard input for that long, and prints its best time. */
public class WekaCommandTimer {
  public static void main(String[] args) throws Exception {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    PrintStream results = System.out;
    for (String line; (line = input.readLine()) != null; ) {
      String[] tokens = Utils.splitOptions(line);
      double budget = Double.parseDouble(args[0]), spent = 0, best = Double.POSITIVE_INFINITY;
      while (spent < budget) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output));
        String[] options = Arrays.copyOfRange(tokens, 1, tokens.length);
        long start = System.nanoTime();
        Class.forName(tokens[0]).getMethod("main", String[].class).invoke(null, (Object) options);
        double seconds = (System.nanoTime() - start) / 1e9;
        if (output.size() == 0) throw new IllegalStateException("No output from: " + line);
        spent += seconds;
        best = Math.min(best, seconds);
      }
      results.println(best);
    }
  }
}
