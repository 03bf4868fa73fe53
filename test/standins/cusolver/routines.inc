// Template: the stand-in cuSOLVER's routines for elements of type T.

static int LOCAL(lu)(const Job *j) {
    return HOST(getrf)(LAPACK_COL_MAJOR, j->m, j->n, j->a, j->lda, j->vector);
}

cusolverStatus_t SOLVER_SIZE(getrf)(cusolverDnHandle_t handle, int m, int n, T *a, int lda,
                                    int *length) {
    STANDIN_ENTER();
    return answer(length, m, n);
}

cusolverStatus_t SOLVER(getrf)(cusolverDnHandle_t handle, int m, int n, T *a, int lda, T *work,
                               int *pivots, int *info) {
    STANDIN_ENTER();
    Job job = {LOCAL(lu),    sizeof(T),         m,   n, 0, a, lda, pivots,
               .work = work, work_length(m, n), info};
    return queue(handle, job, standin_is_device_memory(pivots, sizeof(int) * least(m, n)));
}

static int LOCAL(cholesky)(const Job *j) {
    return HOST(potrf)(LAPACK_COL_MAJOR, j->options[0], j->n, j->a, j->lda);
}

cusolverStatus_t SOLVER_SIZE(potrf)(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T *a,
                                    int lda, int *length) {
    STANDIN_ENTER();
    return answer(length, n, n);
}

cusolverStatus_t SOLVER(potrf)(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T *a,
                               int lda, T *work, int length, int *info) {
    STANDIN_ENTER();
    Job job = {LOCAL(cholesky), sizeof(T), n, n, 0, a, lda, .options = {triangle(fill)}, work,
               length,          info};
    return queue(handle, job, true);
}

static int LOCAL(qr)(const Job *j) {
    return HOST(geqrf)(LAPACK_COL_MAJOR, j->m, j->n, j->a, j->lda, j->vector);
}

cusolverStatus_t SOLVER_SIZE(geqrf)(cusolverDnHandle_t handle, int m, int n, T *a, int lda,
                                    int *length) {
    STANDIN_ENTER();
    return answer(length, m, n);
}

cusolverStatus_t SOLVER(geqrf)(cusolverDnHandle_t handle, int m, int n, T *a, int lda, T *tau,
                               T *work, int length, int *info) {
    STANDIN_ENTER();
    Job job = {LOCAL(qr), sizeof(T), m, n, 0, a, lda, tau, .work = work, length, info};
    return queue(handle, job, standin_is_device_memory(tau, sizeof(T) * least(m, n)));
}

static int LOCAL(form_q)(const Job *j) {
    return HOST(FORM_Q)(LAPACK_COL_MAJOR, j->m, j->n, j->k, j->a, j->lda, j->vector);
}

cusolverStatus_t SOLVER_SIZE(FORM_Q)(cusolverDnHandle_t handle, int m, int n, int k, const T *a,
                                     int lda, const T *tau, int *length) {
    STANDIN_ENTER();
    return answer(length, m, n);
}

cusolverStatus_t SOLVER(FORM_Q)(cusolverDnHandle_t handle, int m, int n, int k, T *a, int lda,
                                const T *tau, T *work, int length, int *info) {
    STANDIN_ENTER();
    Job job = {LOCAL(form_q), sizeof(T), m, n, k, a, lda, (void *)tau, .work = work, length, info};
    return queue(handle, job, k <= n && n <= m && standin_is_device_memory(tau, sizeof(T) * k));
}

// Here `a` has n reflectors, and `b` has k columns.
static int LOCAL(apply_q)(const Job *j) {
    return HOST(APPLY_Q)(LAPACK_COL_MAJOR, 'L', j->options[0], j->m, j->k, j->n, j->a, j->lda,
                         j->vector, j->b, j->ldb);
}

cusolverStatus_t SOLVER_SIZE(APPLY_Q)(cusolverDnHandle_t handle, cublasSideMode_t side,
                                      cublasOperation_t op, int m, int n, int k, const T *a,
                                      int lda, const T *tau, const T *b, int ldb, int *length) {
    STANDIN_ENTER();
    return answer(length, m, k);
}

cusolverStatus_t SOLVER(APPLY_Q)(cusolverDnHandle_t handle, cublasSideMode_t side,
                                 cublasOperation_t op, int m, int n, int k, const T *a, int lda,
                                 const T *tau, T *b, int ldb, T *work, int length, int *info) {
    STANDIN_ENTER();
    Job job = {LOCAL(apply_q), sizeof(T), m, k,           n,    (void *)a, lda, (void *)tau, b,
               NULL,           ldb,       0, {"NTC"[op]}, work, length,    info};
    return queue(handle, job,
                 side == CUBLAS_SIDE_LEFT && (op == CUBLAS_OP_N || op == ADJOINT) && k <= m &&
                     holds(b, ldb, m, n, sizeof(T)) &&
                     standin_is_device_memory(tau, sizeof(T) * k));
}

static int LOCAL(svd)(const Job *j) {
    PART unconverged[j->n];
    return HOST(gesvd)(LAPACK_COL_MAJOR, j->options[0], j->options[1], j->m, j->n, j->a, j->lda,
                       j->vector, j->b, j->ldb, j->c, j->ldc, unconverged);
}

cusolverStatus_t SOLVER_SIZE(gesvd)(cusolverDnHandle_t handle, int m, int n, int *length) {
    STANDIN_ENTER();
    return answer(length, m, n);
}

cusolverStatus_t SOLVER(gesvd)(cusolverDnHandle_t handle, signed char u_kind, signed char vt_kind,
                               int m, int n, T *a, int lda, PART *s, T *u, int ldu, T *vt, int ldvt,
                               T *work, int length, PART *reals, int *info) {
    STANDIN_ENTER();
    Job job = {LOCAL(svd),
               sizeof(T),
               m,
               n,
               0,
               a,
               lda,
               s,
               u,
               vt,
               ldu,
               ldvt,
               {(char)u_kind, (char)vt_kind},
               work,
               length,
               info};
    return queue(handle, job,
                 m >= n && standin_is_device_memory(s, sizeof(PART) * n) &&
                     standin_is_device_memory(reals, sizeof(PART) * n) &&
                     (u_kind == 'N' || holds(u, ldu, m, u_kind == 'A' ? m : n, sizeof(T))) &&
                     (vt_kind == 'N' || holds(vt, ldvt, n, n, sizeof(T))));
}

static int LOCAL(eigh)(const Job *j) {
    return HOST(EIGH)(LAPACK_COL_MAJOR, j->options[0], j->options[1], j->n, j->a, j->lda,
                      j->vector);
}

cusolverStatus_t SOLVER_SIZE(EIGH)(cusolverDnHandle_t handle, cusolverEigMode_t mode,
                                   cublasFillMode_t fill, int n, const T *a, int lda,
                                   const PART *values, int *length) {
    STANDIN_ENTER();
    return answer(length, n, n);
}

cusolverStatus_t SOLVER(EIGH)(cusolverDnHandle_t handle, cusolverEigMode_t mode,
                              cublasFillMode_t fill, int n, T *a, int lda, PART *values, T *work,
                              int length, int *info) {
    STANDIN_ENTER();
    Job job = {LOCAL(eigh),
               sizeof(T),
               n,
               n,
               0,
               a,
               lda,
               values,
               .options = {mode == CUSOLVER_EIG_MODE_VECTOR ? 'V' : 'N', triangle(fill)},
               work,
               length,
               info};
    return queue(handle, job, standin_is_device_memory(values, sizeof(PART) * n));
}

#undef PREFIX
#undef HOST_PREFIX
#undef T
#undef PART
