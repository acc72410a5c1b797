import java.util.Arrays;
import java.util.Random;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Evaluation;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/** WekaTimer FILE SECONDS CLASS [FLAG...]: repeats 10-fold validation for that long, and prints the best time and the correct count. */
public class WekaTimer {
  public static void main(String[] args) throws Exception {
    Instances table = DataSource.read(args[0]);
    table.setClassIndex(table.numAttributes() - 1);
    double budget = Double.parseDouble(args[1]), totalSeconds = 0, bestSeconds = Double.POSITIVE_INFINITY, correctCount = 0;
    while (totalSeconds < budget) {
      String[] flags = Arrays.copyOfRange(args, 3, args.length);
      long start = System.nanoTime();
      Evaluation evaluation = new Evaluation(table);
      evaluation.crossValidateModel(AbstractClassifier.forName("weka.classifiers." + args[2], flags), table, 10, new Random(1));
      double seconds = (System.nanoTime() - start) / 1e9;
      totalSeconds += seconds;
      bestSeconds = Math.min(bestSeconds, seconds);
      correctCount = evaluation.correct();
    }
    System.out.println(bestSeconds + " " + Math.round(correctCount));
  }
}
