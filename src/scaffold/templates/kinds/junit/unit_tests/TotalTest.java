import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TotalTest {
    @Test
    void adds() {
        Total total = new Total();
        total.add(3);
        total.add(-8);
        assertEquals(-5, total.value());
    }
}
