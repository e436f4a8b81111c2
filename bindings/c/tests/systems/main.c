int ovalis_answer(void);

int main(void) { return ovalis_answer(); }
