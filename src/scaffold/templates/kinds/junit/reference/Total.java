import java.util.ArrayDeque;
import java.util.Deque;

public class Total {
    private final Deque<Integer> numbers = new ArrayDeque<>();

    public void add(int number) {
        numbers.addLast(number);
    }

    public int value() {
        return numbers.stream().mapToInt(Integer::intValue).sum();
    }

    public void undo() {
        numbers.pollLast();
    }
}
