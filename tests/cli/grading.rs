//! Verdicts, scores and exit statuses of `grader run`.

use crate::course::*;

#[test]
fn every_way_to_end_has_its_verdict() {
    let course = Course::new("time_limit = 0.3");
    course.submit("right.c", DOUBLE_C).submit("wrong.c", c_main("puts(\"41\");"));
    course.submit("status.c", c_main("puts(\"42\"); return 3;")).submit("broken.c", "int main(");
    course
        .submit("slow.c", c_main("alarm(20); for (;;);"))
        .submit("warned.c", c_main("#warning mind\nMAIN puts(\"42\");"));
    assert_eq!(course.verdicts(), "broken=CE right=AC slow=TLE status=RE warned=AC wrong=WA");
}
