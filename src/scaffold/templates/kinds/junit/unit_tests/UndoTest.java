import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class UndoTest {
    @Test
    void takesBackTheLastNumber() {
        Total total = new Total();
        total.undo();
        total.add(3);
        total.add(4);
        total.undo();
        assertEquals(3, total.value());
    }
}
